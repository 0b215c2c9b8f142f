// Open fonts: the built-in one, the games', and installed ones for the characters that those lack.
#pragma once

#include "core/memory.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <reprise/game.h>

enum { RP_FONT_SIZE_STEPS = 4 }; ///< Sizes are in quarters of a pixel.

/// Zeroed, it is empty. SDL_ttf must be running while it is used.
typedef struct rp_fonts {
    rp_buffer faces;
    FcConfig *installed; ///< NULL until a character is missing.
    FcCharSet *sought;   ///< The characters that it has been asked for.
} rp_fonts;

/// `asset` is NULL for the built-in font. Returns NULL if it cannot be read.
TTF_Font *rp_fonts_open(rp_fonts *fonts, const rp_asset *asset, int size);

/// A part of a line that one font can set.
typedef struct rp_run {
    TTF_Font *font;
    char text[256];
} rp_run;

/// Takes the first run off `*text`. Returns false at its end, or if `asset` cannot be read.
bool rp_fonts_take_run(rp_fonts *fonts, const rp_asset *asset, int size, const char **text,
                       rp_run *run);

/// Leaves it empty and usable.
void rp_fonts_free(rp_fonts *fonts);
