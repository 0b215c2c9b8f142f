// Turns the moments of a replay into pixels, with no display.
#pragma once

#include "core/timeline.h"
#include "paint/offscreen.h"

typedef struct rp_studio {
    rp_timeline *timeline; ///< The caller's.
    int width, height;
    int follow; ///< A seat, or RP_FOLLOW_ALL.

    rp_offscreen offscreen;
    rp_picture *picture;
    const char *names[RP_MAX_SEATS];
} rp_studio;

/// Set the first four fields and zero the rest. Close it either way.
bool rp_studio_open(rp_studio *studio, rp_error *error);
void rp_studio_close(rp_studio *studio);

/// Seeks to `tick`. The view lasts until the next seek.
rp_view rp_studio_view(rp_studio *studio, uint32_t tick);

/// Paints the moment that is `blend` of the way from the tick before to `tick`.
rp_bytes rp_studio_shoot(rp_studio *studio, uint32_t tick, float blend);
