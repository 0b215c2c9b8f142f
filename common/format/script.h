// Input scripts: one seat's inputs as text. Each line has a tick, then the controls held from then
// on; an axis or a pointer is `name=value` or `name=x,y`, and `#` starts a comment.
#pragma once

#include "core/replay.h"

#include <stdio.h>

enum { RP_MAX_SCRIPT_SIZE = 1 << 28 };

/// Zeroed, it is empty.
typedef struct rp_script {
    rp_buffer changes; ///< Of rp_change, in order of tick. Each `delta` is the new value itself.
    uint32_t last_tick;
    char ignored[256]; ///< The controls named that the game lacks, for a warning.
} rp_script;

/// The error names the line. Free the script either way.
bool rp_script_parse(rp_script *script, const rp_game *game, rp_bytes text, rp_error *error);
void rp_script_free(rp_script *script);

/// One reading of a script. Zero all but `script` to begin.
typedef struct rp_script_player {
    const rp_script *script;
    int next;
    rp_input input;
} rp_script_player;

/// The input for `tick`, which must not go back. If ticks were skipped, a tap in them is not lost:
/// it comes late.
rp_input rp_script_play(rp_script_player *player, const rp_game *game, uint32_t tick);

/// Writes a seat's inputs in an outlined replay as a script.
void rp_script_print(FILE *stream, const rp_game *game, rp_bytes file, const rp_outline *outline,
                     int seat);
