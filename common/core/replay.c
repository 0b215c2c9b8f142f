#include "core/replay.h"

#include "core/hash.h"

bool rp_replay_outline(rp_bytes file, rp_outline *outline, rp_error *error) {
    if (rp_header_read(file, &outline->header, &outline->log_offset, error) != RP_WIRE_OK) {
        return false;
    }
    outline->end = (rp_log_cursor){.offset = outline->log_offset};
    outline->status = RP_STATUS_LIVE;
    outline->joins_end = 0;
    return rp_replay_outline_more(file, outline, error);
}

bool rp_replay_outline_more(rp_bytes file, rp_outline *outline, rp_error *error) {
    const uint32_t tick_limit = rp_tick_limit(outline->header.tick_rate);
    while (outline->status == RP_STATUS_LIVE) {
        rp_record record;
        rp_log_cursor next = outline->end;
        rp_wire_status status = rp_log_read(file, &outline->header.layout, &next, &record);
        if (status == RP_WIRE_SHORT) return true;
        if (status == RP_WIRE_INVALID) {
            return rp_fail(error, "damaged after tick %u, or from a later Reprise", next.tick);
        }
        if (record.tick > tick_limit) {
            return rp_fail(error, "damaged, or longer than %d hours", RP_MAX_MATCH_HOURS);
        }
        if (rp_record_has_name(&record)) outline->joins_end = next.offset;
        if (record.type == RP_RECORD_END) {
            if (record.checksum != rp_hash(file.data, next.offset - sizeof record.checksum)) {
                return rp_fail(error, "damaged: its checksum does not match");
            }
            outline->status = record.status;
        }
        outline->end = next;
    }
    return outline->end.offset == file.size || rp_fail(error, "damaged: bytes follow its end");
}

static bool check_outcome(const rp_playback *playback, const rp_outline *outline, rp_error *error) {
    const rp_match *match = &playback->match;
    const char *name = match->game->name;
    if (rp_match_fault(match)) {
        return rp_fail(error, "at tick %u, %s", match->tick, rp_match_fault(match));
    }
    if (match->faulted) return rp_fail(error, "%s was stopped at tick %u", name, match->tick);
    if (playback->diverged) {
        return rp_fail(error, "differs from tick %u: %s does not reach the recorded state",
                       playback->diverged_at, name);
    }
    if (match->tick < outline->end.tick ||
        (match->over && outline->status == RP_STATUS_ABANDONED)) {
        return rp_fail(error, "differs from tick %u: %s ends there, and the recording does not",
                       match->tick, name);
    }
    if (outline->status == RP_STATUS_FINISHED && !match->over) {
        return rp_fail(error, "differs from tick %u: the recording ends there, and %s does not",
                       match->tick, name);
    }
    return true;
}

bool rp_replay_run(rp_bytes file, const rp_outline *outline, const rp_game *game, rp_match *match,
                   rp_error *error) {
    rp_playback playback;
    bool true_to_game =
        rp_playback_start(&playback, game, &outline->header, outline->log_offset, error) &&
        rp_playback_run(&playback, file, outline->end.tick, error) &&
        rp_playback_take_rest(&playback, file, error) && check_outcome(&playback, outline, error);
    *match = playback.match;
    return true_to_game;
}

bool rp_replay_require_no_fault(const rp_outline *outline, const rp_match *last, rp_error *error) {
    if (outline->status != RP_STATUS_INTERRUPTED || !last->game->sandbox) return true;
    rp_match next = {0};
    rp_match_copy(&next, last);
    rp_match_try_step(&next);
    const bool sound =
        !next.faulted || rp_fail(error, "at tick %u, %s", next.tick, rp_match_fault(&next));
    rp_match_free(&next);
    return sound;
}

bool rp_replay_require_end(const rp_outline *outline, rp_error *error) {
    return outline->status != RP_STATUS_LIVE ||
           rp_fail(error, "truncated at tick %u", outline->end.tick);
}

void rp_replay_interrupt(rp_buffer *file, const rp_outline *outline, uint32_t tick) {
    uint32_t last_tick = outline->end.tick;
    file->size = outline->end.offset;
    rp_log_write(file, &outline->header.layout, &last_tick,
                 &(rp_record){.type = RP_RECORD_END,
                              .tick = (uint32_t)rp_max(tick, last_tick),
                              .status = RP_STATUS_INTERRUPTED});
}
