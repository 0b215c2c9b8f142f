// Turns the moments of a replay into pixels, with no display.
#pragma once

#include "core/timeline.h"
#include "paint/offscreen.h"

typedef struct rp_renderer {
    rp_timeline *timeline; ///< The caller's.
    int width, height;
    int follow; ///< A seat, or RP_FOLLOW_ALL.

    rp_offscreen offscreen;
    rp_picture *picture;
    const char *names[RP_MAX_SEATS];
} rp_renderer;

/// Set the first four fields and zero the rest. Close it either way.
bool rp_renderer_open(rp_renderer *renderer, rp_error *error);
void rp_renderer_close(rp_renderer *renderer);

/// Seeks to `tick`. The view lasts until the next seek.
rp_view rp_renderer_view(rp_renderer *renderer, uint32_t tick);

/// Paints the moment that is `blend` of the way from the tick before to `tick`.
rp_bytes rp_renderer_paint(rp_renderer *renderer, uint32_t tick, float blend);
