// Sets lines of text, and keeps those that were painted lately as textures.
#pragma once

#include "core/error.h"
#include "paint/fonts.h"
#include "paint/target.h"

/// Zeroed, it is empty. SDL_ttf must be running while it is used.
typedef struct rp_lettering {
    rp_fonts fonts;
    rp_buffer lines;
} rp_lettering;

/// `font` is NULL for the built-in one.
bool rp_lettering_load(rp_lettering *lettering, const rp_asset *font, rp_error *error);

/// Loads the font if it must. Text in a font that cannot be read is left out.
void rp_lettering_paint(rp_lettering *lettering, const rp_target *target,
                        const rp_text_primitive *text);

/// In the built-in font.
float rp_lettering_width(rp_lettering *lettering, const char *text, float font_size);

/// Call it after each picture, to drop the lines that are no longer shown.
void rp_lettering_age(rp_lettering *lettering);

/// Leaves it empty and usable.
void rp_lettering_free(rp_lettering *lettering);
