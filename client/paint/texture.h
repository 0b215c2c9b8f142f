// Pixels that can be painted anywhere, at any angle.
#pragma once

#include "paint/target.h"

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
