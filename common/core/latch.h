// Turns a device's events, which come at any time, into one input a tick. A tap that is shorter
// than a tick is held for one, and quick taps follow each other on later ticks.
#pragma once

#include <reprise/game.h>

enum { RP_LATCH_DEPTH = 8 };

/// Zeroed, it is at rest.
typedef struct rp_latch {
    rp_input waiting[RP_LATCH_DEPTH]; ///< One for each coming tick; the last is the device's now.
    int last;
    uint32_t changed; ///< The buttons that differ between the last of `waiting` and the one before.
} rp_latch;

/// Sets a button (0 or 1), an axis, or a pointer (by rp_pointer_value(), or 0 for nowhere).
void rp_latch_set(rp_latch *latch, const rp_game *game, int control, int32_t value);

/// The input for the next tick.
rp_input rp_latch_take(rp_latch *latch);
