// The system's fonts, for the characters that the built-in ones lack.
#pragma once

#include <SDL_ttf.h>

typedef struct rp_installed_fonts rp_installed_fonts;

rp_installed_fonts *rp_installed_fonts_create(void);
/// Safe on NULL.
void rp_installed_fonts_destroy(rp_installed_fonts *fonts);

/// Opens the best that has `character`. NULL if there is none, or if that has been asked before.
TTF_Font *rp_installed_fonts_open(rp_installed_fonts *fonts, uint32_t character);
