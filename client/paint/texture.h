// Pixels that can be painted anywhere, at any angle.
#pragma once

#include "paint/target.h"

typedef struct rp_texture {
    SDL_Texture *handle; ///< NULL if it could not be made.
    SDL_Surface *texels; ///< Only with the software renderer.
    int width, height;
    bool smooth;
} rp_texture;

/// Frees `surface`, which may be NULL.
rp_texture rp_texture_make(SDL_Renderer *renderer, SDL_Surface *surface, bool smooth);
void rp_texture_free(rp_texture *texture);

/// Copies whole texels to whole pixels.
void rp_texture_copy(const rp_texture *texture, const rp_target *target, SDL_Rect source,
                     SDL_Rect to, SDL_RendererFlip flip, rp_color tint);

/// Maps any part onto any quad of pixels.
void rp_texture_map(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                    rp_color tint);
