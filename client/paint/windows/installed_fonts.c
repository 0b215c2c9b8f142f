#include "paint/installed_fonts.h"

#include "sys/file.h"

#include <reprise/game.h>

/// Of those that come with Windows, the usual one for each group of scripts.
static const char *const names[] = {
    "segoeui.ttf",  "msyh.ttc",   "YuGothM.ttc", "malgun.ttf",  "Nirmala.ttf",  "Nirmala.ttc",
    "LeelawUI.ttf", "ebrima.ttf", "gadugi.ttf",  "mmrtext.ttf", "himalaya.ttf", "seguisym.ttf",
};

struct rp_installed_fonts {
    TTF_Font *waiting[RP_COUNT(names)]; ///< NULL if it is missing, or has been handed out.
};

rp_installed_fonts *rp_installed_fonts_create(void) {
    rp_installed_fonts *fonts = RP_NEW(rp_installed_fonts);
    const char *windows = getenv("WINDIR");
    for (int i = 0; windows && i < RP_COUNT(names); i++) {
        fonts->waiting[i] = TTF_OpenFont(rp_path_of("%s/Fonts/%s", windows, names[i]).text, 1);
    }
    return fonts;
}

void rp_installed_fonts_destroy(rp_installed_fonts *fonts) {
    for (int i = 0; fonts && i < RP_COUNT(names); i++) TTF_CloseFont(fonts->waiting[i]);
    free(fonts);
}

TTF_Font *rp_installed_fonts_open(rp_installed_fonts *fonts, uint32_t character) {
    for (int i = 0; i < RP_COUNT(names); i++) {
        TTF_Font *font = fonts->waiting[i];
        if (!font || !TTF_GlyphIsProvided32(font, character)) continue;
        fonts->waiting[i] = NULL;
        return font;
    }
    return NULL;
}
