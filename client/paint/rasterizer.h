// Fills polygons with smooth edges, which SDL cannot. It works out how much of each pixel is
// covered, and fills runs of equal cover as rectangles: quick with a GPU and without.
#pragma once

#include "paint/target.h"

enum { RP_COVER_LEVELS = 32 };

/// Working memory. Zeroed, it is ready.
typedef struct rp_rasterizer {
    float *steps;      ///< By pixel: how much more of it is covered than of the one to its left.
    uint64_t *stepped; ///< A bit for each pixel whose step may not be 0.
    size_t capacity;   ///< In pixels. Both lists are all 0 between polygons.
    rp_buffer runs[RP_COVER_LEVELS]; ///< Of SDL_Rect, from the faintest cover to full.
} rp_rasterizer;

void rp_rasterizer_fill(rp_rasterizer *rasterizer, const rp_target *target,
                        const rp_polygon_primitive *polygon);
void rp_rasterizer_free(rp_rasterizer *rasterizer);
