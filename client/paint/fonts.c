#include "paint/fonts.h"

#include "font.h"

enum { POINTS_TO_AN_INCH = 72 };

typedef struct face {
    const rp_asset *asset; ///< NULL for an installed font.
    TTF_Font *font;        ///< NULL if it could not be read.
    int size;
} face;

static face *face_at(const rp_fonts *fonts, int index) {
    return &RP_ITEMS(face, &fonts->faces)[index];
}

static int add_face(rp_fonts *fonts, const rp_asset *asset, TTF_Font *font) {
    // As in a browser, letters then advance by fractions of a pixel.
    if (font) TTF_SetFontHinting(font, TTF_HINTING_LIGHT_SUBPIXEL);
    rp_buffer_append(&fonts->faces, &(face){asset, font}, sizeof(face));
    return RP_LENGTH(face, &fonts->faces) - 1;
}

static int find_face(rp_fonts *fonts, const rp_asset *asset) {
    if (!asset) asset = rp_built_in_fonts[0];
    for (int i = 0; i < RP_LENGTH(face, &fonts->faces); i++) {
        if (face_at(fonts, i)->asset == asset) return i;
    }
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true, 1);
    if (font) TTF_SetFontScriptName(font, "Latn"); // Without a script there is no kerning.
    return add_face(fonts, asset, font);
}

static TTF_Font *at_size(face *chosen, int size) {
    if (chosen->font && chosen->size != size) {
        unsigned dots = POINTS_TO_AN_INCH / RP_FONT_SIZE_STEPS;
        TTF_SetFontSizeDPI(chosen->font, size, dots, dots);
        chosen->size = size;
    }
    return chosen->font;
}

TTF_Font *rp_fonts_open(rp_fonts *fonts, const rp_asset *asset, int size) {
    return at_size(face_at(fonts, find_face(fonts, asset)), size);
}

/// Opens the best installed font that has `character`, unless that has been tried.
static void seek_installed(rp_fonts *fonts, FcChar32 character) {
    if (!fonts->sought) {
        fonts->sought = FcCharSetCreate();
        fonts->installed = FcInitLoadConfigAndFonts();
    }
    if (FcCharSetHasChar(fonts->sought, character)) return;
    FcCharSetAddChar(fonts->sought, character);

    FcCharSet *wanted = FcCharSetCreate();
    FcCharSetAddChar(wanted, character);
    FcPattern *pattern = FcPatternBuild(NULL, FC_CHARSET, FcTypeCharSet, wanted, NULL);
    FcConfigSubstitute(fonts->installed, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcPattern *best = FcFontMatch(fonts->installed, pattern, &(FcResult){0});
    FcCharSet *offered;
    FcBool has_outlines; // Bitmaps cannot be sized.
    FcChar8 *path;
    int index;
    if (best && FcPatternGetCharSet(best, FC_CHARSET, 0, &offered) == FcResultMatch &&
        FcPatternGetBool(best, FC_OUTLINE, 0, &has_outlines) == FcResultMatch &&
        FcPatternGetString(best, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetInteger(best, FC_INDEX, 0, &index) == FcResultMatch && has_outlines &&
        FcCharSetHasChar(offered, character)) {
        add_face(fonts, NULL, TTF_OpenFontIndex((const char *)path, 1, index));
    }
    if (best) FcPatternDestroy(best);
    FcPatternDestroy(pattern);
    FcCharSetDestroy(wanted);
}

static bool has(const face *candidate, FcChar32 character) {
    return candidate->font && TTF_GlyphIsProvided32(candidate->font, character);
}

/// `own` if it has the character, or if no font does.
static int face_for(rp_fonts *fonts, int own, FcChar32 character) {
    if (has(face_at(fonts, own), character)) return own;
    for (int i = 0;; i++) {
        if (i == RP_LENGTH(face, &fonts->faces)) seek_installed(fonts, character);
        if (i == RP_LENGTH(face, &fonts->faces)) return own;
        if (!face_at(fonts, i)->asset && has(face_at(fonts, i), character)) return i;
    }
}

bool rp_fonts_take_run(rp_fonts *fonts, const rp_asset *asset, int size, const char **text,
                       rp_run *run) {
    int own = find_face(fonts, asset), chosen = own, length = 0;
    if (!face_at(fonts, own)->font) return false;
    for (int end = (int)strnlen(*text, sizeof run->text - 1); length < end;) {
        FcChar32 character;
        int step = FcUtf8ToUcs4((const FcChar8 *)*text + length, &character, end - length);
        int next = step > 0 ? face_for(fonts, own, character) : own;
        if (length && (next != chosen || step <= 0)) break;
        chosen = next;
        length += SDL_max(step, 1);
    }
    run->font = at_size(face_at(fonts, chosen), size);
    rp_copy_text(run->text, (size_t)length + 1, *text);
    *text += length;
    return length;
}

void rp_fonts_free(rp_fonts *fonts) {
    for (int i = 0; i < RP_LENGTH(face, &fonts->faces); i++) TTF_CloseFont(face_at(fonts, i)->font);
    rp_buffer_free(&fonts->faces);
    if (fonts->sought) FcCharSetDestroy(fonts->sought);
    if (fonts->installed) FcConfigDestroy(fonts->installed);
    *fonts = (rp_fonts){0};
}
