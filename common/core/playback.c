#include "core/playback.h"

bool rp_playback_start(rp_playback *playback, const rp_game *game, const rp_header *header,
                       size_t log_offset, rp_error *error) {
    *playback = (rp_playback){.cursor.offset = log_offset};
    return rp_match_start(&playback->match, game, header, error);
}

/// `width` is the bits that the record has room for.
static bool meets_hash(const rp_match *match, uint64_t recorded, uint64_t width) {
    if (!((recorded ^ rp_match_log_hash(match)) & rp_match_log_hash_mask(match) & width)) {
        return true;
    }
    // After a crash, a server may have gone on with the match on another build.
    rp_match rebuilt = *match;
    rebuilt.other_build = true;
    return match->sandboxed && recorded == (rp_match_log_hash(&rebuilt) & width);
}

static void check_hash(rp_playback *playback, const rp_record *record) {
    bool agrees = true;
    if (record->type == RP_RECORD_HASH) {
        agrees = meets_hash(&playback->match, record->hash, UINT32_MAX);
    } else if (record->type == RP_RECORD_END && record->status != RP_STATUS_INTERRUPTED) {
        agrees = meets_hash(&playback->match, record->hash, UINT64_MAX);
    }
    if (!agrees && !playback->diverged) {
        playback->diverged = true;
        playback->diverged_at = record->tick;
    }
}

static void step_to(rp_match *match, uint32_t tick) {
    while (match->tick < tick && !match->over) rp_match_step(match);
}

/// Applies each record before `tick`, playing the ticks between them.
static bool take_records(rp_playback *playback, rp_bytes file, uint32_t tick, rp_error *error) {
    rp_match *match = &playback->match;
    for (;;) {
        rp_record record;
        rp_log_cursor next = playback->cursor;
        rp_wire_status status = rp_log_read(file, &match->layout, &next, &record);
        if (status == RP_WIRE_INVALID) return rp_fail(error, "damaged after tick %u", next.tick);
        if (status == RP_WIRE_SHORT || record.tick >= tick) return true;
        step_to(match, record.tick);
        if (match->tick < record.tick) return true;
        if (!rp_match_apply(match, &record)) {
            return rp_fail(error, "damaged at tick %u: an impossible input", record.tick);
        }
        check_hash(playback, &record);
        playback->cursor = next;
    }
}

bool rp_playback_run(rp_playback *playback, rp_bytes file, uint32_t tick, rp_error *error) {
    if (!take_records(playback, file, tick, error)) return false;
    step_to(&playback->match, tick);
    return true;
}

bool rp_playback_take_rest(rp_playback *playback, rp_bytes file, rp_error *error) {
    return take_records(playback, file, playback->match.tick + 1, error);
}

void rp_playback_copy(rp_playback *copy, const rp_playback *playback) {
    rp_match match = copy->match;
    rp_match_copy(&match, &playback->match);
    *copy = *playback;
    copy->match = match;
}

void rp_playback_free(rp_playback *playback) {
    rp_match_free(&playback->match);
}
