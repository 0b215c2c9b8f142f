// A replay file: a header, then the log, which an end record closes. Of a live match or a file that
// was cut short, there is a beginning that plays as far as it goes.
#pragma once

#include "core/playback.h"

enum { RP_MAX_REPLAY_SIZE = 1 << 30 };

/// What can be learned from a replay's bytes without its game.
typedef struct rp_outline {
    rp_header header;
    size_t log_offset;
    rp_log_cursor end; ///< After the last whole record. Its tick is how far the bytes play.
    rp_status status;  ///< RP_STATUS_LIVE if there is no end record.
    size_t joins_end;  ///< No record with a name lies past this offset.
    uint64_t spare[8];
} rp_outline;

/// Fails if `file` is foreign, damaged or cut within its header. A missing end is no failure.
bool rp_replay_outline(rp_bytes file, rp_outline *outline, rp_error *error);

/// Takes in the records that `file` has gained since it was last outlined.
bool rp_replay_outline_more(rp_bytes file, rp_outline *outline, rp_error *error);

/// Re-runs an outlined file as far as it goes, and leaves the last state in `match`, which the
/// caller frees either way. Fails if the game does not bear out a recorded hash or the ending.
bool rp_replay_run(rp_bytes file, const rp_outline *outline, const rp_game *game, rp_match *match,
                   rp_error *error);

/// Fails with "truncated at tick N" unless the file has its end.
bool rp_replay_require_end(const rp_outline *outline, rp_error *error);

/// Closes an outlined file that has no end, as interrupted at `tick` or at its last record if that
/// is later. Needs no game. A partial last record is dropped.
void rp_replay_interrupt(rp_buffer *file, const rp_outline *outline, uint32_t tick);

/// A fault ends a log just before the tick that failed. Given the match at the end of an
/// interrupted log, this plays that tick of a sandboxed game again, and fails as it does.
bool rp_replay_require_no_fault(const rp_outline *outline, const rp_match *last, rp_error *error);
