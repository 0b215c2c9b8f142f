// Paints a picture with SDL. Use a painter on the thread that owns its renderer.
#pragma once

#include "core/error.h"
#include "core/picture.h"

#include <SDL.h>

typedef struct rp_painter rp_painter;

/// Works with any renderer, the software one included, whose target, viewport and scale are left as
/// they are. Returns NULL on failure.
rp_painter *rp_painter_create(SDL_Renderer *renderer, rp_error *error);
void rp_painter_destroy(rp_painter *painter);

/// For a renderer from SDL_CreateSoftwareRenderer(): names its surface, before anything is loaded.
void rp_painter_use_surface(rp_painter *painter, SDL_Surface *surface);

/// Decodes a game's images and fonts now, so that play does not stutter. The error names the asset.
bool rp_painter_load(rp_painter *painter, const rp_game *game, rp_error *error);

/// Drops all that was made from assets. Call it before their module is unloaded.
void rp_painter_forget(rp_painter *painter);

/// Paints over what is there, with `pixel_ratio` pixels to a unit. Neither clears nor presents.
void rp_painter_paint(rp_painter *painter, const rp_picture *picture, float pixel_ratio);

/// The width of a line of text. `font` is NULL for the built-in one.
float rp_painter_text_width(rp_painter *painter, const rp_asset *font, const char *text,
                            float font_size);
