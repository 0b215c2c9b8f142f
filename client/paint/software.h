// Painting without a GPU, on a surface of 0xXXRRGGBB pixels.
#pragma once

#include "paint/texture.h"

/// The rectangles must be on the surface.
void rp_software_fill(SDL_Surface *surface, const SDL_Rect *rects, int count, rp_color color);

/// As rp_texture_map().
void rp_software_map(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                     rp_color tint);
