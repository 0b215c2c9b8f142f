// Running a match from its log, and checking it on the way.
#pragma once

#include "core/match.h"

/// A match, and how much of its log it has taken in.
typedef struct rp_playback {
    rp_match match;
    rp_log_cursor cursor;
    bool diverged;        ///< A recorded hash differed from the state's.
    uint32_t diverged_at; ///< The first such hash's tick.
} rp_playback;

/// Starts at tick 0 of a file whose log begins at `log_offset`.
bool rp_playback_start(rp_playback *playback, const rp_game *game, const rp_header *header,
                       size_t log_offset, rp_error *error);

/// Plays up to `tick`, or until the game ends. `file` must hold every record before that tick.
/// Records of `tick` itself stay unread.
/// Fails at a record that is damaged or that the match cannot take.
bool rp_playback_run(rp_playback *playback, rp_bytes file, uint32_t tick, rp_error *error);

/// Takes in the records of the current tick without playing it: at the end, the final hash.
bool rp_playback_take_rest(rp_playback *playback, rp_bytes file, rp_error *error);

/// As rp_match_copy().
void rp_playback_copy(rp_playback *copy, const rp_playback *playback);
void rp_playback_free(rp_playback *playback);
