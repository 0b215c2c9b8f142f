// Painting into memory, with no display.
#pragma once

#include "paint/painter.h"

typedef struct rp_offscreen {
    SDL_Surface *surface; ///< SDL_PIXELFORMAT_XRGB8888, with no gap between rows.
    SDL_Renderer *renderer;
    rp_painter *painter;
} rp_offscreen;

/// Close it either way.
bool rp_offscreen_open(rp_offscreen *offscreen, int width, int height, rp_error *error);
void rp_offscreen_close(rp_offscreen *offscreen);

/// Paints the picture on black, a pixel to a unit, and returns the surface's pixels.
rp_bytes rp_offscreen_paint(rp_offscreen *offscreen, const rp_picture *picture);

/// Writes what was last painted.
bool rp_offscreen_save_png(const rp_offscreen *offscreen, const char *path, rp_error *error);

/// Appends a surface as a PNG file. SDL_GetError() explains a failure.
bool rp_encode_png(SDL_Surface *surface, rp_buffer *png);
