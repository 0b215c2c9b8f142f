// Sets a line of text in any script: in the built-in font, and in installed ones for what it lacks.
#pragma once

#include "core/memory.h"

/// For one thread at a time.
typedef struct rp_fonts rp_fonts;

/// `built_in` is a font file, which must outlast the result.
rp_fonts *rp_fonts_create(rp_bytes built_in);
/// Safe on NULL.
void rp_fonts_destroy(rp_fonts *fonts);

/// Takes how much of one pixel a glyph covers, from 1 to 255. `y` is 0 just below the baseline.
typedef void rp_plot(void *context, int x, int y, int cover);

/// Returns the width of UTF-8 `text` at `size` pixels. Unless `plot` is NULL, it also draws it.
int rp_fonts_set(rp_fonts *fonts, const char *text, int size, rp_plot *plot, void *context);
