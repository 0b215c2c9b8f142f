#include "preview/fonts.h"

#include <fontconfig/fontconfig.h>
#include <raqm.h>
#include <string.h>

enum { MAX_CHARACTERS = 256, UNITS_IN_A_PIXEL = 64 };

struct rp_fonts {
    FT_Library library;
    FT_Face built_in;
    FcConfig *config;
    FcFontSet *installed; ///< The best first. NULL until a character is missing.
    FT_Face *opened;      ///< For each of those: its face, or NULL.
};

rp_fonts *rp_fonts_create(rp_bytes built_in) {
    rp_fonts *fonts = RP_NEW(rp_fonts);
    if (FT_Init_FreeType(&fonts->library) ||
        FT_New_Memory_Face(fonts->library, built_in.data, (FT_Long)built_in.size, 0,
                           &fonts->built_in)) {
        abort();
    }
    return fonts;
}

void rp_fonts_destroy(rp_fonts *fonts) {
    if (!fonts) return;
    FT_Done_FreeType(fonts->library);
    if (fonts->installed) FcFontSetDestroy(fonts->installed);
    if (fonts->config) FcConfigDestroy(fonts->config);
    free(fonts->opened);
    free(fonts);
}

static void list_installed(rp_fonts *fonts) {
    fonts->config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:outline=true");
    FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    fonts->installed = FcFontSort(fonts->config, wanted, FcTrue, NULL, &(FcResult){0});
    FcPatternDestroy(wanted);
    if (!fonts->installed) fonts->installed = FcFontSetCreate();
    fonts->opened = rp_allocate((size_t)fonts->installed->nfont + 1, sizeof(FT_Face));
}

/// The built-in font if no other has the character.
static FT_Face face_for(rp_fonts *fonts, uint32_t character) {
    if (FT_Get_Char_Index(fonts->built_in, character)) return fonts->built_in;
    if (!fonts->installed) list_installed(fonts);
    for (int i = 0; i < fonts->installed->nfont; i++) {
        const FcPattern *font = fonts->installed->fonts[i];
        FT_Face *face = &fonts->opened[i];
        FcCharSet *offered;
        FcChar8 *path;
        int index = 0;
        if (FcPatternGetCharSet(font, FC_CHARSET, 0, &offered) != FcResultMatch ||
            !FcCharSetHasChar(offered, character) ||
            FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) {
            continue;
        }
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        if (!*face) FT_New_Face(fonts->library, (const char *)path, index, face);
        if (*face && FT_IS_SCALABLE(*face)) return *face;
    }
    return fonts->built_in;
}

/// Gives `line` the text, and a face for each character.
static void choose_faces(rp_fonts *fonts, raqm_t *line, const char *text, int size) {
    uint32_t characters[MAX_CHARACTERS] = {0};
    size_t count = 0;
    for (int step; *text && count < MAX_CHARACTERS; text += step) {
        step = FcUtf8ToUcs4((const FcChar8 *)text, &characters[count], (int)strlen(text));
        if (step <= 0) break;
        count++;
    }
    raqm_set_text(line, characters, count);
    FT_Face face = NULL;
    for (size_t i = 0; i < count; i++) {
        // Marks and joiners shape only within a face, so one goes on for as long as it can.
        if (!face || !FT_Get_Char_Index(face, characters[i])) {
            face = face_for(fonts, characters[i]);
            FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size);
        }
        raqm_set_freetype_face_range(line, face, i, 1);
    }
    raqm_set_freetype_load_flags(line, FT_LOAD_NO_HINTING);
}

static void draw_glyph(const raqm_glyph_t *glyph, int pen, rp_plot *plot, void *context) {
    if (FT_Load_Glyph(glyph->ftface, glyph->index,
                      FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)) {
        return;
    }
    const FT_GlyphSlotRec *slot = glyph->ftface->glyph;
    const int left = (pen + glyph->x_offset) / UNITS_IN_A_PIXEL + slot->bitmap_left;
    const int top = -glyph->y_offset / UNITS_IN_A_PIXEL - slot->bitmap_top;
    for (int y = 0; y < (int)slot->bitmap.rows; y++) {
        const uint8_t *covers = slot->bitmap.buffer + (ptrdiff_t)y * slot->bitmap.pitch;
        for (int x = 0; x < (int)slot->bitmap.width; x++) {
            if (covers[x]) plot(context, left + x, top + y, covers[x]);
        }
    }
}

int rp_fonts_set(rp_fonts *fonts, const char *text, int size, rp_plot *plot, void *context) {
    raqm_t *line = raqm_create();
    choose_faces(fonts, line, text, size);
    size_t count = 0;
    const raqm_glyph_t *glyphs = raqm_layout(line) ? raqm_get_glyphs(line, &count) : NULL;
    int pen = 0;
    for (size_t i = 0; i < count; pen += glyphs[i++].x_advance) {
        if (plot) draw_glyph(&glyphs[i], pen, plot, context);
    }
    raqm_destroy(line);
    return pen / UNITS_IN_A_PIXEL;
}
