// Where primitives are painted, and the textures that are painted there. All measures are pixels.
#pragma once

#include "core/geometry.h"

#include <SDL.h>

typedef struct rp_target {
    SDL_Renderer *renderer;
    /// What a software renderer draws on, or NULL. SDL blends slowly there and its triangles lose
    /// texels, so these pixels are written directly.
    SDL_Surface *surface;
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

SDL_Rect rp_snap_box(rp_box box, float pixel_ratio);
rp_quad rp_scale_quad(rp_quad quad, float pixel_ratio);

/// The rectangles must be inside the clip.
void rp_target_fill(const rp_target *target, const SDL_Rect *rects, int count, rp_color color);

/// With no width, it could not be made.
typedef struct rp_texture {
    SDL_Texture *handle;
    SDL_Surface *texels; ///< In place of `handle`, for a target with a surface.
    int width, height;
    bool smooth;
} rp_texture;

/// Frees `image`, which may be NULL.
rp_texture rp_texture_make(const rp_target *target, SDL_Surface *image, bool smooth);
void rp_texture_free(rp_texture *texture);

/// Maps any part onto any quad of pixels.
void rp_texture_map(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                    rp_color tint);
