#include "core/recording.h"

#include "core/changes.h"
#include "core/descriptor.h"

enum { SECONDS_BETWEEN_HASHES = 5 };

static void write_record(rp_recording *recording, rp_record record) {
    record.tick = recording->match.tick;
    rp_log_write(&recording->file, &recording->match.layout, &recording->last_record_tick, &record);
}

static void end(rp_recording *recording, rp_status status) {
    recording->status = status;
    uint64_t hash = status == RP_STATUS_INTERRUPTED ? 0 : rp_match_hash(&recording->match);
    write_record(recording, (rp_record){.type = RP_RECORD_END, .status = status, .hash = hash});
}

static bool apply(rp_recording *recording, const rp_record *record) {
    if (recording->status != RP_STATUS_LIVE || !rp_match_apply(&recording->match, record)) {
        return false;
    }
    write_record(recording, *record);
    return true;
}

static void step_to(rp_recording *recording, uint32_t tick) {
    while (recording->match.tick < tick && rp_recording_step(recording)) {
    }
}

bool rp_recording_start(rp_recording *recording, const rp_game *game, const rp_header *header,
                        rp_error *error) {
    *recording = (rp_recording){0};
    if (!rp_match_start(&recording->match, game, header, error)) return false;
    rp_header_write(&recording->file, header);
    return true;
}

bool rp_recording_resume(rp_recording *recording, const rp_game *game, rp_bytes file,
                         const rp_outline *outline, uint32_t tick, rp_error *error) {
    *recording = (rp_recording){.last_record_tick = outline->end.tick};
    if (outline->status != RP_STATUS_LIVE) return rp_fail(error, "the match has already ended");
    if (!rp_replay_run(file, outline, game, &recording->match, error)) return false;
    rp_buffer_append(&recording->file, file.data, outline->end.offset);
    if (recording->match.over) end(recording, RP_STATUS_FINISHED);
    step_to(recording, tick);
    return true;
}

bool rp_recording_rerun(rp_recording *recording, const rp_game *game, rp_bytes file,
                        const rp_outline *outline, uint32_t tick, rp_error *error) {
    rp_header header = outline->header;
    header.rules.version = game->version;
    header.tick_rate = rp_game_tick_rate(game);
    header.layout = rp_layout_of(game, header.rules.seat_count);
    if (!rp_recording_start(recording, game, &header, error)) return false;

    rp_record record;
    rp_log_cursor cursor = {.offset = outline->log_offset};
    while (rp_log_read(file, &outline->header.layout, &cursor, &record) == RP_WIRE_OK &&
           record.tick <= tick) {
        step_to(recording, record.tick);
        bool has_control = record.type == RP_RECORD_CHANGE && record.control < game->controls.count;
        if (has_control || record.type == RP_RECORD_JOIN || record.type == RP_RECORD_ABSENCE) {
            apply(recording, &record);
        }
    }
    step_to(recording, tick);
    return true;
}

void rp_recording_free(rp_recording *recording) {
    rp_match_free(&recording->match);
    rp_buffer_free(&recording->file);
    *recording = (rp_recording){0};
}

bool rp_recording_change(rp_recording *recording, rp_change change) {
    rp_match *match = &recording->match;
    if (recording->status != RP_STATUS_LIVE || !rp_match_change(match, change)) return false;
    change.tick = match->tick;
    rp_log_write_change(&recording->file, &match->layout, &recording->last_record_tick, change);
    return true;
}

void rp_recording_set_input(rp_recording *recording, int seat, const rp_input *input) {
    rp_change changes[RP_MAX_CONTROLS];
    rp_input current = recording->match.inputs[seat];
    int count = rp_changes_toward(recording->match.game, &current, input, seat, changes);
    for (int i = 0; i < count; i++) rp_recording_change(recording, changes[i]);
}

bool rp_recording_join(rp_recording *recording, int seat, const rp_player *player) {
    return apply(recording, &(rp_record){.type = RP_RECORD_JOIN, .seat = seat, .player = *player});
}

void rp_recording_absence(rp_recording *recording, int seat) {
    if (!recording->match.inputs[seat].present) return;
    apply(recording, &(rp_record){.type = RP_RECORD_ABSENCE, .seat = seat});
}

bool rp_recording_step(rp_recording *recording) {
    rp_match *match = &recording->match;
    if (recording->status != RP_STATUS_LIVE) return false;
    rp_match_step(match);
    uint32_t tick_rate = rp_game_tick_rate(match->game);
    if (match->over) {
        end(recording, match->faulted ? RP_STATUS_INTERRUPTED : RP_STATUS_FINISHED);
    } else if (match->tick == rp_tick_limit(tick_rate)) {
        end(recording, RP_STATUS_ABANDONED);
    } else if (match->tick % (SECONDS_BETWEEN_HASHES * tick_rate) == 0) {
        write_record(recording, (rp_record){.type = RP_RECORD_HASH, .hash = rp_match_hash(match)});
    }
    return recording->status == RP_STATUS_LIVE;
}

void rp_recording_abandon(rp_recording *recording) {
    if (recording->status == RP_STATUS_LIVE) end(recording, RP_STATUS_ABANDONED);
}

void rp_recording_interrupt(rp_recording *recording) {
    if (recording->status == RP_STATUS_LIVE) end(recording, RP_STATUS_INTERRUPTED);
}
