// Where primitives are painted, in pixels.
#pragma once

#include "core/geometry.h"

#include <SDL.h>

typedef struct rp_target {
    SDL_Renderer *renderer;
    float pixel_ratio;
    SDL_Rect clip;
} rp_target;

/// The pixel edge that is nearest to `pixels`, within what an int can add and subtract.
static inline int rp_nearest_pixel(float pixels) {
    return (int)floorf(SDL_clamp(pixels, -1e8F, 1e8F) + 0.5F);
}

static inline SDL_Color rp_channels_of(rp_color color) {
    return (SDL_Color){color >> 24, color >> 16, color >> 8, color};
}

SDL_Rect rp_target_snap(const rp_target *target, rp_box box);
rp_quad rp_target_scale(const rp_target *target, rp_quad quad);
void rp_target_set_color(const rp_target *target, rp_color color);
