// A bot that plans a route to the nearest thing worth doing, and rehearses each leap before it.
#pragma once

#include "route.h"

/// Steered by where the hero is and never by the clock, so that a late press does little harm.
typedef struct leap {
    rp_fixed from_x, to_x;
    rp_fixed release_y; ///< Jump is let go above this.
    rp_fixed turn_y;    ///< It rises straight until it is above this.
} leap;

typedef struct bot_memory {
    route way;
    int reached; ///< The last of the route's points that it has been at.
    leap flight;
    bool leaping;
    ban bans[MAX_BANS];
    unsigned ban_count;
    uint32_t progress; ///< The world's, when the route was found.
    int stalled;       ///< Ticks since it reached a point.
    int pause;         ///< Ticks to stand still for.
    unsigned held;     ///< On the tick before.
    rp_random random;
} bot_memory;

void play_bot(const void *state, int seat, void *memory, rp_input *input);
