#include "paint/lettering.h"

#include "core/hash.h"
#include "font.h"
#include "paint/texture.h"

#include <SDL_ttf.h>

enum {
    SIZE_STEPS = 4, ///< Font sizes are in quarters of a pixel.
    POINTS_TO_AN_INCH = 72,
    MAX_SIZE = 256 * SIZE_STEPS, ///< Larger text is stretched, as is a longer line.
    MAX_LINE_PIXELS = 4096,
    MEASURING_SIZE = 256 * SIZE_STEPS,
    MAX_IDLE_PICTURES = 30,
};

typedef struct face {
    const rp_asset *asset;
    TTF_Font *font; ///< NULL if it could not be read.
    int size;
} face;

typedef struct line {
    uint64_t text_hash;
    const rp_asset *font;
    int size; ///< As asked for.
    int idle_pictures;
    rp_texture texture; ///< White.
    int baseline;
    float em; ///< The font's size in the texture.
} line;

static TTF_Font *font_at(rp_lettering *lettering, const rp_asset *asset, int size) {
    if (!asset) asset = rp_built_in_fonts[0];
    int i = 0, count = RP_LENGTH(face, &lettering->fonts);
    while (i < count && RP_ITEMS(face, &lettering->fonts)[i].asset != asset) i++;
    if (i == count) {
        SDL_RWops *bytes = SDL_RWFromConstMem(asset->bytes, (int)asset->size);
        face opened = {asset, TTF_OpenFontRW(bytes, true, 1)};
        if (opened.font) {
            // As in a browser, letters then advance by fractions of a pixel, and are kerned.
            TTF_SetFontHinting(opened.font, TTF_HINTING_LIGHT_SUBPIXEL);
            TTF_SetFontScriptName(opened.font, "Latn");
        }
        rp_buffer_append(&lettering->fonts, &opened, sizeof opened);
    }
    face *found = &RP_ITEMS(face, &lettering->fonts)[i];
    if (found->font && found->size != size) {
        unsigned dots = POINTS_TO_AN_INCH / SIZE_STEPS;
        TTF_SetFontSizeDPI(found->font, size, dots, dots);
        found->size = size;
    }
    return found->font;
}

bool rp_lettering_load(rp_lettering *lettering, const rp_asset *font, rp_error *error) {
    return font_at(lettering, font, MEASURING_SIZE) ||
           rp_fail(error, "cannot load the font %s: %s", (font ? font : rp_built_in_fonts[0])->name,
                   SDL_GetError());
}

static void set_line(rp_lettering *lettering, const rp_target *target, const char *text,
                     line *fresh) {
    int size = SDL_min(fresh->size, MAX_SIZE), width = 0;
    TTF_Font *font = font_at(lettering, fresh->font, size);
    if (!font) return;
    bool may_be_long = strlen(text) * size > (size_t)MAX_LINE_PIXELS * SIZE_STEPS / 2;
    if (may_be_long && TTF_SizeUTF8(font, text, &width, NULL) == 0 && width > MAX_LINE_PIXELS) {
        size = SDL_max(size * MAX_LINE_PIXELS / width, SIZE_STEPS);
        font = font_at(lettering, fresh->font, size);
    }
    SDL_Surface *surface = TTF_RenderUTF8_Blended(font, text, (SDL_Color){255, 255, 255, 255});
    fresh->texture = rp_texture_make(target, surface, true);
    fresh->baseline = TTF_FontAscent(font);
    fresh->em = (float)size / SIZE_STEPS;
}

static line line_of(rp_lettering *lettering, const rp_target *target, const rp_text_primitive *text,
                    int size) {
    line wanted = {rp_hash(text->text, text->length), text->font, size};
    for (int i = 0; i < RP_LENGTH(line, &lettering->lines); i++) {
        line *known = &RP_ITEMS(line, &lettering->lines)[i];
        if (known->text_hash == wanted.text_hash && known->font == wanted.font &&
            known->size == size) {
            known->idle_pictures = 0;
            return *known;
        }
    }
    set_line(lettering, target, text->text, &wanted);
    rp_buffer_append(&lettering->lines, &wanted, sizeof wanted);
    return wanted;
}

void rp_lettering_paint(rp_lettering *lettering, const rp_target *target,
                        const rp_text_primitive *text) {
    rp_quad em = rp_scale_quad(text->em, target->pixel_ratio);
    rp_vec2 across = {em.across.x - em.origin.x, em.across.y - em.origin.y};
    rp_vec2 down = {em.down.x - em.origin.x, em.down.y - em.origin.y};
    int size = rp_nearest_pixel(hypotf(down.x, down.y) * SIZE_STEPS);
    if (size < SIZE_STEPS) return;
    line set = line_of(lettering, target, text, size);
    if (!set.texture.width) return;

    float width = (float)set.texture.width, height = (float)set.texture.height;
    float left = -width * (float)text->align / 2, top = (float)-set.baseline;
    bool texel_to_a_pixel = across.y == 0 && down.x == 0 &&
                            fmaxf(fabsf(across.x - set.em), fabsf(down.y - set.em)) < 0.2F;
    rp_transform placing = {
        {across.x / set.em, across.y / set.em}, {down.x / set.em, down.y / set.em}, em.origin};
    if (texel_to_a_pixel) {
        placing = (rp_transform){{1, 0}, {0, 1}};
        left = (float)rp_nearest_pixel(em.origin.x + left);
        top = (float)rp_nearest_pixel(em.origin.y + top);
    }
    rp_quad to = rp_transform_box(&placing, (rp_box){left, top, left + width, top + height});
    rp_texture_map(&set.texture, target, (rp_rect){0, 0, width, height}, to, text->head.color);
}

float rp_lettering_width(rp_lettering *lettering, const char *text, float font_size) {
    int width = 0;
    TTF_SizeUTF8(font_at(lettering, NULL, MEASURING_SIZE), text, &width, NULL);
    return (float)width * font_size * SIZE_STEPS / MEASURING_SIZE;
}

static void drop_idle_lines(rp_lettering *lettering, int max_idle_pictures) {
    line *lines = RP_ITEMS(line, &lettering->lines);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(line, &lettering->lines); i++) {
        if (lines[i].idle_pictures++ < max_idle_pictures) {
            lines[kept++] = lines[i];
        } else {
            rp_texture_free(&lines[i].texture);
        }
    }
    lettering->lines.size = kept * sizeof *lines;
}

void rp_lettering_age(rp_lettering *lettering) {
    drop_idle_lines(lettering, MAX_IDLE_PICTURES);
}

void rp_lettering_free(rp_lettering *lettering) {
    drop_idle_lines(lettering, 0);
    for (int i = 0; i < RP_LENGTH(face, &lettering->fonts); i++) {
        TTF_CloseFont(RP_ITEMS(face, &lettering->fonts)[i].font);
    }
    rp_buffer_free(&lettering->fonts);
    rp_buffer_free(&lettering->lines);
}
