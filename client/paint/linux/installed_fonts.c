#include "paint/installed_fonts.h"

#include "core/memory.h"

#include <fontconfig/fontconfig.h>

struct rp_installed_fonts {
    FcConfig *all;
    FcCharSet *sought;
};

rp_installed_fonts *rp_installed_fonts_create(void) {
    rp_installed_fonts *fonts = RP_NEW(rp_installed_fonts);
    *fonts = (rp_installed_fonts){FcInitLoadConfigAndFonts(), FcCharSetCreate()};
    return fonts;
}

void rp_installed_fonts_destroy(rp_installed_fonts *fonts) {
    if (!fonts) return;
    FcCharSetDestroy(fonts->sought);
    if (fonts->all) FcConfigDestroy(fonts->all);
    free(fonts);
}

TTF_Font *rp_installed_fonts_open(rp_installed_fonts *fonts, uint32_t character) {
    if (FcCharSetHasChar(fonts->sought, character)) return NULL;
    FcCharSetAddChar(fonts->sought, character);

    FcCharSet *wanted = FcCharSetCreate();
    FcCharSetAddChar(wanted, character);
    FcPattern *pattern = FcPatternBuild(NULL, FC_CHARSET, FcTypeCharSet, wanted, NULL);
    FcConfigSubstitute(fonts->all, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcPattern *best = FcFontMatch(fonts->all, pattern, &(FcResult){0});
    FcCharSet *offered;
    FcBool has_outlines; // Bitmaps cannot be sized.
    FcChar8 *path;
    int index;
    TTF_Font *font = NULL;
    if (best && FcPatternGetCharSet(best, FC_CHARSET, 0, &offered) == FcResultMatch &&
        FcPatternGetBool(best, FC_OUTLINE, 0, &has_outlines) == FcResultMatch &&
        FcPatternGetString(best, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetInteger(best, FC_INDEX, 0, &index) == FcResultMatch && has_outlines &&
        FcCharSetHasChar(offered, character)) {
        font = TTF_OpenFontIndex((const char *)path, 1, index);
    }
    if (best) FcPatternDestroy(best);
    FcPatternDestroy(pattern);
    FcCharSetDestroy(wanted);
    return font;
}
