// A replay that can be shown at any tick, and that may still be growing: watching live is the same
// as watching a recording.
#pragma once

#include "core/replay.h"

enum { RP_MARK_ABSENT = 0xfffe, RP_MARK_JOINED = 0xffff }; ///< Kinds that come from the log itself.

typedef struct rp_timeline rp_timeline;

/// Begins with `file`, which must hold at least the header. `keyframe_budget` caps the bytes spent
/// on making seeks quick; 0 selects 32 MiB. Returns NULL on failure.
rp_timeline *rp_timeline_open(const rp_game *game, rp_bytes file, size_t keyframe_budget,
                              rp_error *error);
void rp_timeline_close(rp_timeline *timeline);

/// Adds bytes, which may end in mid-record. `tick` is how far a live match is known to have got
/// with all the bytes so far, or 0. After a failure it still plays as far as it did.
bool rp_timeline_append(rp_timeline *timeline, rp_bytes more, uint32_t tick, rp_error *error);

/// The last tick that can be shown.
uint32_t rp_timeline_length(const rp_timeline *timeline);
const rp_outline *rp_timeline_outline(const rp_timeline *timeline);
rp_bytes rp_timeline_file(const rp_timeline *timeline);

/// These fail, naming it, at a tick or a seat that the match does not have.
bool rp_timeline_require_tick(const rp_timeline *timeline, int64_t tick, rp_error *error);
bool rp_timeline_require_seat(const rp_timeline *timeline, int seat, rp_error *error);

/// Moves to `tick`, or as near as there is. Going forward costs only the ticks between.
void rp_timeline_seek(rp_timeline *timeline, uint32_t tick);

/// The match at the current tick. Its inputs are those that the last update saw.
const rp_match *rp_timeline_match(const rp_timeline *timeline);
/// That match, with its place in the log.
const rp_playback *rp_timeline_playback(const rp_timeline *timeline);
/// A view of a timeline's current tick.
rp_view rp_timeline_view(const rp_timeline *timeline, const char *names[RP_MAX_SEATS]);
/// The state one tick earlier; at tick 0, the same.
const void *rp_timeline_previous(const rp_timeline *timeline);

/// Plays up to `ticks` more of the match aside, to gather keyframes, marks and scores, and to check
/// hashes. Call it when idle. Returns whether there is more to do.
bool rp_timeline_survey(rp_timeline *timeline, uint32_t ticks);

/// The marks found so far, in order of tick. Valid until the timeline is next changed.
const rp_mark *rp_timeline_marks(const rp_timeline *timeline, int *count);
const char *rp_mark_title(const rp_game *game, const rp_mark *mark);

/// Each seat's score over a match: at even steps from tick 0, and at the last tick.
typedef struct rp_scores {
    int count; ///< Of rows: at most 513, however long the match is.
    int seat_count;
    const int32_t *rows;
} rp_scores;

/// The tick, and then each seat's score.
static inline const int32_t *rp_scores_row(rp_scores scores, int row) {
    return scores.rows + (ptrdiff_t)row * (1 + scores.seat_count);
}

/// As far as the match has been surveyed. Valid until the timeline is next changed.
rp_scores rp_timeline_scores(rp_timeline *timeline);

/// Why what is shown may not be what was played (a hash that differs, an impossible input), or
/// NULL.
const char *rp_timeline_fault(const rp_timeline *timeline);
