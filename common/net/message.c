#include "net/message.h"

#include "core/replay.h"

void rp_wire_room_settings(rp_wire *wire, rp_room_settings *settings) {
    rp_wire_rules(wire, &settings->rules);
    rp_wire_bool(wire, &settings->seed_chosen);
    rp_wire_bool(wire, &settings->invite_only);
    rp_wire_bool(wire, &settings->is_private);
    rp_wire_int(wire, &settings->delay_seconds, RP_MAX_DELAY_SECONDS);
}

void rp_wire_room_summary(rp_wire *wire, rp_room_summary *summary) {
    rp_wire_room_settings(wire, &summary->settings);
    RP_WIRE_ENUM(wire, &summary->phase, RP_ROOM_PLAYING);
    rp_wire_text(wire, summary->code, sizeof summary->code);
    rp_wire_text(wire, summary->match_id, sizeof summary->match_id);
    rp_wire_text(wire, summary->creator, sizeof summary->creator);
    rp_wire_text(wire, summary->server, sizeof summary->server);
    rp_wire_int(wire, &summary->player_count, RP_MAX_SEATS);
    rp_wire_bool(wire, &summary->has_room);
}

static void wire_rating(rp_wire *wire, rp_rating *rating) {
    rp_wire_bool(wire, &rating->known);
    if (!rating->known) return;
    rp_wire_i32(wire, &rating->value);
    rp_wire_bool(wire, &rating->provisional);
    rp_wire_bool(wire, &rating->has_change);
    rp_wire_i32(wire, &rating->change);
}

static void wire_room(rp_wire *wire, rp_room_view *room) {
    rp_wire_room_settings(wire, &room->settings);
    RP_WIRE_ENUM(wire, &room->phase, RP_ROOM_PLAYING);
    rp_wire_text(wire, room->code, sizeof room->code);
    rp_wire_bool(wire, &room->you_lead);
    rp_wire_bool(wire, &room->offers_bots);
    rp_wire_int(wire, &room->countdown_ms, INT32_MAX);
    rp_wire_text(wire, room->caster, sizeof room->caster);
    for (int i = 0; i < room->settings.rules.seat_count; i++) {
        rp_room_seat *seat = &room->seats[i];
        rp_wire_player(wire, &seat->player);
        rp_wire_bool(wire, &seat->ready);
        rp_wire_bool(wire, &seat->yours);
        rp_wire_bool(wire, &seat->leads);
        rp_wire_bool(wire, &seat->away);
        rp_wire_bool(wire, &seat->server_bot);
        rp_wire_int(wire, &seat->ping_ms, INT32_MAX);
        wire_rating(wire, &seat->rating);
        rp_wire_bool(wire, &seat->reserved);
        rp_wire_text(wire, seat->reserved_for, sizeof seat->reserved_for);
        rp_wire_int(wire, &seat->wins, RP_MAX_BEST_OF);
    }
    rp_wire_text(wire, room->organiser, sizeof room->organiser);
    rp_wire_bool(wire, &room->seatless);
    rp_wire_text(wire, room->match_id, sizeof room->match_id);
    rp_wire_bool(wire, &room->planned);
    rp_wire_text(wire, room->event, sizeof room->event);
    rp_wire_int(wire, &room->best_of, RP_MAX_BEST_OF);
    rp_wire_int(wire, &room->series_played, RP_MAX_BEST_OF);
    rp_wire_bool(wire, &room->series_over);
}

static void wire_chat(rp_wire *wire, rp_chat_line *line) {
    RP_WIRE_ENUM(wire, &line->kind, RP_CHAT_NOTICE);
    rp_wire_text(wire, line->name, sizeof line->name);
    rp_wire_text(wire, line->text, sizeof line->text);
}

static void wire_account_request(rp_wire *wire, rp_account_request *request) {
    RP_WIRE_ENUM(wire, &request->action, RP_UNLIST_MATCH);
    rp_wire_text(wire, request->name, sizeof request->name);
    rp_wire_text(wire, request->argument, sizeof request->argument);
}

static void wire_account(rp_wire *wire, rp_account_answer *answer) {
    rp_wire_bool(wire, &answer->granted);
    rp_wire_text(wire, answer->text, sizeof answer->text);
    rp_wire_int(wire, &answer->device_count, RP_MAX_DEVICES);
    for (int i = 0; i < answer->device_count; i++) {
        rp_device *device = &answer->devices[i];
        rp_wire_text(wire, device->id, sizeof device->id);
        rp_wire_u64(wire, (uint64_t *)&device->added_at);
        rp_wire_bool(wire, &device->is_this_one);
    }
}

static void wire_join(rp_wire *wire, rp_join *join) {
    RP_WIRE_ENUM(wire, &join->kind, RP_JOIN_LEAD);
    rp_wire_room_settings(wire, &join->settings);
    rp_wire_bool(wire, &join->any_size);
    rp_wire_text(wire, join->code, sizeof join->code);
    rp_wire_bool(wire, &join->ready);
    rp_wire_int(wire, &join->player_count, RP_MAX_SEATS);
    rp_wire_require(wire, join->player_count > 0);
    for (int i = 0; i < join->player_count; i++) rp_wire_player(wire, &join->players[i]);
}

static void wire_handshake(rp_wire *wire, rp_message *message) {
    if (message->type != RP_LOGIN) {
        rp_wire_u32(wire, &message->handshake.version);
        if (message->handshake.version != RP_PROTOCOL_VERSION) {
            wire->input.size = 0;
            return;
        }
        rp_wire_raw(wire, message->handshake.exchange, RP_KEY_SIZE);
    }
    if (message->type != RP_HELLO) {
        rp_wire_raw(wire, message->handshake.key, RP_KEY_SIZE);
        rp_wire_raw(wire, message->handshake.signature, RP_SIGNATURE_SIZE);
    }
    if (message->type != RP_LOGIN) return;
    rp_wire_fixed(wire, &message->handshake.instance, 8);
    rp_wire_rest(wire, &message->handshake.ticket);
}

static void wire_desync(rp_wire *wire, rp_message *message) {
    rp_wire_raw(wire, &message->desync.seating, 1);
    rp_wire_u32(wire, &message->desync.first_tick);
    rp_wire_int(wire, &message->desync.count, RP_MAX_REPORTED_HASHES);
    for (int i = 0; i < message->desync.count; i++) rp_wire_u32(wire, &message->desync.hashes[i]);
}

static void wire_snapshot_notice(rp_wire *wire, rp_message *message) {
    int offset = (int)message->seated.cursor.offset;
    rp_wire_int(wire, &offset, RP_MAX_REPLAY_SIZE);
    message->seated.cursor.offset = (size_t)offset;
    rp_wire_u32(wire, &message->seated.cursor.tick);
    rp_wire_u32(wire, &message->seated.snapshot_size);
    rp_wire_require(wire, message->seated.snapshot_size <= RP_MAX_SNAPSHOT_SIZE);
}

static void wire_seated(rp_wire *wire, rp_message *message) {
    rp_wire_raw(wire, &message->seated.seating, 1);
    rp_wire_i32(wire, &message->seated.clock);
    rp_wire_int(wire, &message->seated.seat_count, RP_MAX_SEATS);
    for (int i = 0; i < message->seated.seat_count; i++) {
        rp_wire_int(wire, &message->seated.seats[i], RP_MAX_SEATS - 1);
    }
    rp_wire_bytes(wire, &message->seated.header);
    wire_snapshot_notice(wire, message);
}

static void wire_answer(rp_wire *wire, rp_message *message) {
    rp_wire_u32(wire, &message->request);
    RP_WIRE_ENUM(wire, &message->notice.verdict, RP_RESUMED);
    if (message->notice.verdict == RP_ELSEWHERE) {
        rp_wire_text(wire, message->notice.place.server, sizeof message->notice.place.server);
        rp_wire_int(wire, &message->notice.place.port, UINT16_MAX);
    } else {
        rp_wire_text(wire, message->notice.text, sizeof message->notice.text);
    }
}

void rp_wire_message(rp_wire *wire, rp_message *message) {
    uint8_t type = (uint8_t)message->type;
    rp_wire_raw(wire, &type, 1);
    message->type = type < RP_UNKNOWN_MESSAGE ? type : RP_UNKNOWN_MESSAGE;
    switch (message->type) {
    case RP_HELLO:
    case RP_WELCOME:
    case RP_LOGIN: wire_handshake(wire, message); break;
    case RP_LIST:
    case RP_START:
    case RP_REPLACE_CASTER:
    case RP_MOVE_ON:
    case RP_SAVED: break;
    case RP_ADMITTED:
        if (wire->output ? message->site[0] != '\0' : wire->input.size > 0) {
            rp_wire_text(wire, message->site, sizeof message->site);
        }
        break;
    case RP_JOIN:
    case RP_RESUME:
        rp_wire_u32(wire, &message->request);
        rp_wire_bool(wire, &message->redirected);
        rp_wire_text(wire, message->join.return_to, sizeof message->join.return_to);
        wire_join(wire, &message->join.wanted);
        if (wire->output ? message->join.build != 0 : wire->input.size > 0) {
            rp_wire_fixed(wire, &message->join.build, sizeof message->join.build);
        } else {
            message->join.build = 0;
        }
        break;
    case RP_WATCH:
        rp_wire_u32(wire, &message->request);
        rp_wire_bool(wire, &message->redirected);
        rp_wire_text(wire, message->watch.id, sizeof message->watch.id);
        rp_wire_u32(wire, &message->watch.offset);
        break;
    case RP_LEAVE: rp_wire_u32(wire, &message->request); break;
    case RP_READY: rp_wire_bool(wire, &message->ready); break;
    case RP_SIT: rp_wire_bool(wire, &message->sits); break;
    case RP_CHOOSE:
        rp_wire_int(wire, &message->seat.seat, RP_MAX_SEATS - 1);
        rp_wire_numbers(wire, message->seat.options, RP_MAX_SEAT_OPTIONS);
        break;
    case RP_KICK: rp_wire_int(wire, &message->seat.seat, RP_MAX_SEATS - 1); break;
    case RP_CONFIGURE: rp_wire_room_settings(wire, &message->settings); break;
    case RP_ADD_BOTS:
    case RP_ONLINE: rp_wire_int(wire, &message->count, INT32_MAX); break;
    case RP_SAY: rp_wire_text(wire, message->chat.text, sizeof message->chat.text); break;
    case RP_CHAT: wire_chat(wire, &message->chat); break;
    case RP_ASK_ACCOUNT:
        rp_wire_u32(wire, &message->request);
        wire_account_request(wire, &message->account_request);
        break;
    case RP_ACCOUNT:
        rp_wire_u32(wire, &message->request);
        wire_account(wire, &message->account);
        break;
    case RP_DESYNC: wire_desync(wire, message); break;
    case RP_ANSWER: wire_answer(wire, message); break;
    case RP_DIFFERENCE:
    case RP_GOODBYE:
    case RP_DISMISSED: rp_wire_text(wire, message->notice.text, sizeof message->notice.text); break;
    case RP_ROOMS: rp_wire_rest(wire, &message->rooms); break;
    case RP_SERVERS: rp_wire_rest(wire, &message->servers); break;
    case RP_ROOM: wire_room(wire, &message->room); break;
    case RP_SEATED: wire_seated(wire, message); break;
    case RP_REPAIR: wire_snapshot_notice(wire, message); break;
    case RP_UNKNOWN_MESSAGE:
    case RP_SNAPSHOT:
    case RP_HISTORY: rp_wire_rest(wire, &message->chunk.bytes); break;
    case RP_WAITING:
        rp_wire_int(wire, &message->waiting.delay_seconds, RP_MAX_DELAY_SECONDS);
        rp_wire_u32(wire, &message->waiting.tick);
        rp_wire_i32(wire, &message->waiting.moves_in_ms);
        break;
    case RP_WATCHED:
        rp_wire_u32(wire, &message->chunk.tick);
        rp_wire_rest(wire, &message->chunk.bytes);
        break;
    }
}
