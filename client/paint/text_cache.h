// Renders lines of text, and keeps those that were painted lately as textures.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "paint/target.h"

/// Open fonts: the built-in one, the games', and installed ones for the characters that those lack.
typedef struct rp_fonts {
    rp_buffer faces;
    struct rp_installed_fonts *installed; ///< NULL until a character is missing.
} rp_fonts;

/// Zeroed, it is empty. SDL_ttf must be running while it is used.
typedef struct rp_text_cache {
    rp_fonts fonts;
    rp_buffer lines;
} rp_text_cache;

/// `font` is NULL for the built-in one.
bool rp_text_cache_load(rp_text_cache *text_cache, const rp_asset *font, rp_error *error);

/// Loads the font if it must. Text in a font that cannot be read is left out.
void rp_text_cache_paint(rp_text_cache *text_cache, const rp_target *target,
                         const rp_text_primitive *text);

float rp_text_cache_width(rp_text_cache *text_cache, const rp_asset *font, const char *text,
                          float font_size);

/// Call it after each picture, to drop the lines that are no longer shown.
void rp_text_cache_age(rp_text_cache *text_cache);

/// Leaves it empty and usable.
void rp_text_cache_free(rp_text_cache *text_cache);
