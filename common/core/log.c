#include "core/log.h"

#include "core/hash.h"

// A change is one number, (gap * seats + seat) * controls + control, and its first byte says how
// it is stored. For a few players nearly every change fits that one byte.
enum {
    ONE_BYTE_CODES = 240,
    LONG_CODE = 254,
    TYPED_RECORD = 255,
    SHORT_CODES = ONE_BYTE_CODES + (LONG_CODE - ONE_BYTE_CODES) * 256,
};

// An odd tag is required: a reader that does not know it must stop.
enum {
    TAG_JOIN = 1,
    TAG_HASH = 2,
    TAG_ABSENCE = 3,
    TAG_DEPARTURE = 4,
    TAG_END = 5,
    TAG_NEWCOMER = 6,
    TAG_TAKEOVER = 8
};
enum { CHECKSUM_SIZE = 8, MAX_PAYLOAD_SIZE = 65535 };

const char *rp_status_name(rp_status status) {
    static const char *const names[] = {"live", "finished", "abandoned", "interrupted"};
    return names[status];
}

rp_layout rp_layout_of(const rp_game *game, int seat_count) {
    rp_layout layout = {.seat_count = seat_count, .control_count = game->controls.count};
    for (int i = 0; i < game->controls.count; i++) {
        if (game->controls.items[i].kind != RP_BUTTON) layout.valued_controls |= 1U << i;
    }
    return layout;
}

void rp_wire_player(rp_wire *wire, rp_player *player) {
    rp_wire_text(wire, player->name, sizeof player->name);
    rp_wire_bool(wire, &player->bot);
    rp_wire_numbers(wire, player->options, RP_MAX_SEAT_OPTIONS);
}

void rp_wire_departure(rp_wire *wire, rp_departure *departure) {
    RP_WIRE_ENUM(wire, &departure->reason, RP_DEPARTURE_REMOVED);
    rp_wire_bool(wire, &departure->finished);
}

static void wire_payload(rp_wire *wire, const rp_layout *layout, rp_record *record) {
    switch (record->type) {
    case RP_RECORD_JOIN:
        rp_wire_int(wire, &record->seat, layout->seat_count - 1);
        rp_wire_player(wire, &record->player);
        rp_wire_require(wire, record->player.name[0]);
        break;
    case RP_RECORD_ABSENCE: rp_wire_int(wire, &record->seat, layout->seat_count - 1); break;
    case RP_RECORD_DEPARTURE:
        rp_wire_int(wire, &record->seat, layout->seat_count - 1);
        rp_wire_departure(wire, &record->departure);
        rp_wire_require(wire, record->departure.reason != RP_DEPARTURE_NONE);
        break;
    case RP_RECORD_NEWCOMER:
    case RP_RECORD_TAKEOVER:
        rp_wire_int(wire, &record->seat, layout->seat_count - 1);
        rp_wire_text(wire, record->player.name, sizeof record->player.name);
        rp_wire_require(wire, record->player.name[0]);
        if (record->type == RP_RECORD_TAKEOVER) rp_wire_bool(wire, &record->player.bot);
        break;
    case RP_RECORD_HASH: rp_wire_fixed(wire, &record->hash, 4); break;
    case RP_RECORD_END:
        RP_WIRE_ENUM(wire, &record->status, RP_STATUS_INTERRUPTED);
        rp_wire_require(wire, record->status != RP_STATUS_LIVE);
        rp_wire_fixed(wire, &record->hash, 8);
        rp_wire_fixed(wire, &record->checksum, CHECKSUM_SIZE);
        break;
    default: wire->input.size = 0; break;
    }
}

static const uint32_t tags[] = {[RP_RECORD_JOIN] = TAG_JOIN,
                                [RP_RECORD_ABSENCE] = TAG_ABSENCE,
                                [RP_RECORD_HASH] = TAG_HASH,
                                [RP_RECORD_DEPARTURE] = TAG_DEPARTURE,
                                [RP_RECORD_NEWCOMER] = TAG_NEWCOMER,
                                [RP_RECORD_TAKEOVER] = TAG_TAKEOVER,
                                [RP_RECORD_END] = TAG_END};

static void append_byte(rp_buffer *log, uint64_t byte) {
    *(uint8_t *)rp_buffer_extend(log, 1) = (uint8_t)byte;
}

void rp_log_write_change(rp_buffer *log, const rp_layout *layout, uint32_t *last_tick,
                         rp_change change) {
    rp_wire wire = rp_wire_writer(log);
    uint64_t gap = change.tick - *last_tick;
    uint64_t code =
        (gap * layout->seat_count + change.seat) * layout->control_count + change.control;
    if (code < ONE_BYTE_CODES) {
        append_byte(log, code);
    } else if (code < SHORT_CODES) {
        append_byte(log, ONE_BYTE_CODES + (code - ONE_BYTE_CODES) / 256);
        append_byte(log, (code - ONE_BYTE_CODES) % 256);
    } else {
        append_byte(log, LONG_CODE);
        rp_wire_u64(&wire, &code);
    }
    if (layout->valued_controls >> change.control & 1) rp_wire_i32(&wire, &change.delta);
    *last_tick = change.tick;
}

void rp_log_write(rp_buffer *log, const rp_layout *layout, uint32_t *last_tick,
                  const rp_record *record) {
    if (record->type == RP_RECORD_CHANGE) {
        rp_log_write_change(log, layout, last_tick, rp_record_change(record));
        return;
    }
    rp_record fields = *record;
    rp_buffer payload = {0};
    rp_wire payload_wire = rp_wire_writer(&payload);
    wire_payload(&payload_wire, layout, &fields);

    rp_wire wire = rp_wire_writer(log);
    uint32_t gap = record->tick - *last_tick, tag = tags[record->type];
    append_byte(log, TYPED_RECORD);
    rp_wire_u32(&wire, &gap);
    rp_wire_u32(&wire, &tag);
    rp_wire_bytes(&wire, &(rp_bytes){payload.data, payload.size});
    rp_buffer_free(&payload);
    *last_tick = record->tick;

    if (record->type == RP_RECORD_END) {
        log->size -= CHECKSUM_SIZE;
        uint64_t checksum = rp_hash(log->data, log->size);
        rp_wire_fixed(&wire, &checksum, CHECKSUM_SIZE);
    }
}

/// Both readers return the record's distance in ticks from the one before.
static uint64_t read_change(rp_wire *wire, uint8_t first, const rp_layout *layout,
                            rp_record *record) {
    uint64_t code = first;
    if (first == LONG_CODE) {
        rp_wire_u64(wire, &code);
    } else if (first >= ONE_BYTE_CODES) {
        rp_wire_fixed(wire, &code, 1);
        code += ONE_BYTE_CODES + (uint64_t)(first - ONE_BYTE_CODES) * 256;
    }
    record->type = RP_RECORD_CHANGE;
    record->control = (int)(code % layout->control_count);
    code /= layout->control_count;
    record->seat = (int)(code % layout->seat_count);
    record->delta = 0;
    if (layout->valued_controls >> record->control & 1) rp_wire_i32(wire, &record->delta);
    return code / layout->seat_count;
}

static uint64_t read_typed(rp_wire *wire, const rp_layout *layout, rp_record *record) {
    uint32_t gap = 0, tag = 0;
    int size = 0;
    rp_wire_u32(wire, &gap);
    rp_wire_u32(wire, &tag);
    rp_wire_int(wire, &size, MAX_PAYLOAD_SIZE);
    *record = (rp_record){.type = RP_RECORD_SKIPPED};
    for (int type = RP_RECORD_JOIN; type <= RP_RECORD_END; type++) {
        if (tags[type] == tag) record->type = type;
    }
    rp_wire_require(wire, record->type != RP_RECORD_SKIPPED || tag % 2 == 0);
    if (wire->status != RP_WIRE_OK) return 0;
    if ((size_t)size > wire->input.size) {
        wire->status = RP_WIRE_SHORT;
        return 0;
    }
    rp_wire payload = rp_wire_reader(rp_bytes_up_to(wire->input, size));
    wire_payload(&payload, layout, record);
    rp_wire_require(wire, rp_wire_finished(&payload));
    wire->input = rp_bytes_from(wire->input, size);
    return gap;
}

rp_wire_status rp_log_read(rp_bytes log, const rp_layout *layout, rp_log_cursor *cursor,
                           rp_record *record) {
    if (cursor->offset >= log.size) return RP_WIRE_SHORT;
    uint8_t first = log.data[cursor->offset];
    rp_wire wire = rp_wire_reader(rp_bytes_from(log, cursor->offset + 1));
    uint64_t gap = first == TYPED_RECORD ? read_typed(&wire, layout, record)
                                         : read_change(&wire, first, layout, record);
    rp_wire_require(&wire, gap <= INT32_MAX - cursor->tick);
    if (wire.status != RP_WIRE_OK) return wire.status;
    record->tick = cursor->tick + (uint32_t)gap;
    *cursor = (rp_log_cursor){log.size - wire.input.size, record->tick};
    return RP_WIRE_OK;
}
