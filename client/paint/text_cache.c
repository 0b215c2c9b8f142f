#include "paint/text_cache.h"

#include "core/hash.h"
#include "font.h"
#include "paint/installed_fonts.h"

#include <SDL_ttf.h>
#include <fribidi.h>
#include <reprise/game.h>
#include <utf8proc.h>

enum { SIZE_STEPS = 4 }; ///< Sizes are in quarters of a pixel.

enum { MAX_LINE_BYTES = 255 };

/// A part of a line that one font can set in one direction.
typedef struct text_run {
    int face;
    int start, end; ///< In the line's bytes.
    bool right_to_left, arabic;
} text_run;

typedef struct text_runs {
    char text[MAX_LINE_BYTES + 1];
    int count;
    text_run items[MAX_LINE_BYTES]; ///< From left to right.
} text_runs;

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
    return add_face(fonts, asset,
                    TTF_OpenFontRW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true, 1));
}

static TTF_Font *at_size(face *chosen, int size) {
    if (chosen->font && chosen->size != size) {
        unsigned dots = POINTS_TO_AN_INCH / SIZE_STEPS;
        TTF_SetFontSizeDPI(chosen->font, size, dots, dots);
        chosen->size = size;
    }
    return chosen->font;
}

/// `asset` is NULL for the built-in font. Returns NULL if it cannot be read.
static TTF_Font *fonts_open(rp_fonts *fonts, const rp_asset *asset, int size) {
    return at_size(face_at(fonts, find_face(fonts, asset)), size);
}

static void seek_installed(rp_fonts *fonts, uint32_t character) {
    if (!fonts->installed) fonts->installed = rp_installed_fonts_create();
    TTF_Font *font = rp_installed_fonts_open(fonts->installed, character);
    if (font) add_face(fonts, NULL, font);
}

static bool has(const face *candidate, uint32_t character) {
    return candidate->font && TTF_GlyphIsProvided32(candidate->font, character);
}

/// `own` if it has the character, or if no font does.
static int face_for(rp_fonts *fonts, int own, uint32_t character) {
    if (has(face_at(fonts, own), character)) return own;
    for (int i = 0;; i++) {
        if (i == RP_LENGTH(face, &fonts->faces)) seek_installed(fonts, character);
        if (i == RP_LENGTH(face, &fonts->faces)) return own;
        if (!face_at(fonts, i)->asset && has(face_at(fonts, i), character)) return i;
    }
}

/// A line's characters, in the order of its bytes.
typedef struct characters {
    int count, starts[MAX_LINE_BYTES + 1];
    FriBidiChar codes[MAX_LINE_BYTES];
    FriBidiCharType types[MAX_LINE_BYTES];
    FriBidiLevel levels[MAX_LINE_BYTES];   ///< Odd for right to left.
    FriBidiStrIndex order[MAX_LINE_BYTES]; ///< Their indexes, from left to right on screen.
} characters;

/// By Unicode's bidirectional algorithm. As on a page's canvas, the line itself is left to right.
static void order_characters(const char *text, characters *all) {
    const int length = (int)strlen(text);
    all->count = 0;
    for (int offset = 0; offset < length; all->count++) {
        int32_t code;
        const int step =
            (int)utf8proc_iterate((const uint8_t *)text + offset, length - offset, &code);
        all->codes[all->count] = step > 0 ? (FriBidiChar)code : 0xfffd;
        all->starts[all->count] = offset;
        all->order[all->count] = all->count;
        offset += SDL_max(step, 1);
    }
    all->starts[all->count] = length;
    FriBidiBracketType brackets[MAX_LINE_BYTES];
    FriBidiParType base = FRIBIDI_PAR_LTR;
    fribidi_get_bidi_types(all->codes, all->count, all->types);
    fribidi_get_bracket_types(all->codes, all->count, all->types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(all->types, brackets, all->count, &base,
                                             all->levels) ||
        !fribidi_reorder_line(0, all->types, all->count, 0, base, all->levels, NULL, all->order)) {
        all->count = 0;
    }
}

/// There are no runs if `asset` cannot be read.
static void fonts_split(rp_fonts *fonts, const rp_asset *asset, const char *text, text_runs *runs) {
    const int own = find_face(fonts, asset);
    runs->count = 0;
    if (!face_at(fonts, own)->font) return;
    SDL_utf8strlcpy(runs->text, text, sizeof runs->text);
    characters all = {0};
    order_characters(runs->text, &all);
    for (int i = 0; i < all.count; i++) {
        const int at = all.order[i];
        const text_run next = {face_for(fonts, own, all.codes[at]), all.starts[at],
                               all.starts[at + 1], all.levels[at] % 2,
                               all.types[at] == FRIBIDI_TYPE_AL};
        text_run *last = &runs->items[SDL_max(runs->count - 1, 0)];
        if (runs->count && last->face == next.face && last->right_to_left == next.right_to_left &&
            (next.right_to_left ? next.end == last->start : next.start == last->end)) {
            last->start = SDL_min(last->start, next.start);
            last->end = SDL_max(last->end, next.end);
            last->arabic |= next.arabic;
        } else {
            runs->items[runs->count++] = next;
        }
    }
}

/// Readies a run's font for it, and copies out its text.
static TTF_Font *font_for_run(rp_fonts *fonts, const text_runs *runs, int index, int size,
                              char text[MAX_LINE_BYTES + 1]) {
    const text_run *run = &runs->items[index];
    rp_copy_text(text, (size_t)(run->end - run->start) + 1, runs->text + run->start);
    TTF_Font *font = at_size(face_at(fonts, run->face), size);
    TTF_SetFontDirection(font, run->right_to_left ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    // Without a script there is no kerning, and Arabic letters do not join.
    TTF_SetFontScriptName(font, run->arabic ? "Arab" : run->right_to_left ? "Hebr" : "Latn");
    return font;
}

/// Leaves it empty and usable.
static void fonts_free(rp_fonts *fonts) {
    for (int i = 0; i < RP_LENGTH(face, &fonts->faces); i++) TTF_CloseFont(face_at(fonts, i)->font);
    rp_buffer_free(&fonts->faces);
    rp_installed_fonts_destroy(fonts->installed);
    *fonts = (rp_fonts){0};
}

enum {
    MAX_SIZE = 256 * SIZE_STEPS, ///< Larger text is stretched, as is a longer line.
    MAX_LINE_PIXELS = 4096,
    MEASURING_SIZE = 256 * SIZE_STEPS,
    MAX_IDLE_PICTURES = 30,
};

typedef struct line {
    uint64_t text_hash;
    const rp_asset *font;
    int size; ///< As asked for.
    int idle_pictures;
    rp_texture texture; ///< White.
    int baseline;
    float em; ///< The font's size in the texture.
} line;

bool rp_text_cache_load(rp_text_cache *text_cache, const rp_asset *font, rp_error *error) {
    return fonts_open(&text_cache->fonts, font, MEASURING_SIZE) ||
           rp_fail(error, "cannot load the font %s: %s", font ? font->name : "that is built in",
                   SDL_GetError());
}

typedef struct extent {
    int width, above, below; ///< The last two from the baseline.
} extent;

static extent measure(rp_fonts *fonts, const text_runs *runs, int size) {
    extent whole = {0};
    for (int i = 0; i < runs->count; i++) {
        char text[MAX_LINE_BYTES + 1];
        TTF_Font *font = font_for_run(fonts, runs, i, size, text);
        int width = 0, height = 0, ascent = TTF_FontAscent(font);
        TTF_SizeUTF8(font, text, &width, &height);
        whole = (extent){whole.width + width, SDL_max(whole.above, ascent),
                         SDL_max(whole.below, height - ascent)};
    }
    return whole;
}

static void set_line(rp_fonts *fonts, const rp_target *target, const char *text, line *fresh) {
    int size = SDL_min(fresh->size, MAX_SIZE);
    text_runs runs;
    fonts_split(fonts, fresh->font, text, &runs);
    extent room = measure(fonts, &runs, size);
    if (room.width > MAX_LINE_PIXELS) {
        size = SDL_max(size * MAX_LINE_PIXELS / room.width, SIZE_STEPS);
        room = measure(fonts, &runs, size);
    }
    if (!room.width) return;
    SDL_Surface *whole = SDL_CreateRGBSurfaceWithFormat(0, room.width, room.above + room.below, 32,
                                                        SDL_PIXELFORMAT_ARGB8888);
    SDL_FillRect(whole, NULL, 0x00ffffff);
    int x = 0;
    for (int i = 0; i < runs.count; i++) {
        char words[MAX_LINE_BYTES + 1];
        TTF_Font *font = font_for_run(fonts, &runs, i, size, words);
        SDL_Surface *part = TTF_RenderUTF8_Blended(font, words, (SDL_Color){255, 255, 255, 255});
        if (!part) continue;
        SDL_SetSurfaceBlendMode(part, SDL_BLENDMODE_NONE);
        SDL_BlitSurface(part, NULL, whole, &(SDL_Rect){x, room.above - TTF_FontAscent(font)});
        x += part->w;
        SDL_FreeSurface(part);
    }
    fresh->texture = rp_texture_make(target, whole, true);
    fresh->baseline = room.above;
    fresh->em = (float)size / SIZE_STEPS;
}

static line line_of(rp_text_cache *text_cache, const rp_target *target,
                    const rp_text_primitive *text, int size) {
    line wanted = {rp_hash(text->text, text->length), text->font, size};
    for (int i = 0; i < RP_LENGTH(line, &text_cache->lines); i++) {
        line *known = &RP_ITEMS(line, &text_cache->lines)[i];
        if (known->text_hash == wanted.text_hash && known->font == wanted.font &&
            known->size == size) {
            known->idle_pictures = 0;
            return *known;
        }
    }
    set_line(&text_cache->fonts, target, text->text, &wanted);
    rp_buffer_append(&text_cache->lines, &wanted, sizeof wanted);
    return wanted;
}

void rp_text_cache_paint(rp_text_cache *text_cache, const rp_target *target,
                         const rp_text_primitive *text) {
    rp_quad em = rp_scale_quad(text->em, target->pixel_ratio);
    rp_vec2 across = {em.across.x - em.origin.x, em.across.y - em.origin.y};
    rp_vec2 down = {em.down.x - em.origin.x, em.down.y - em.origin.y};
    int size = rp_nearest_pixel(hypotf(down.x, down.y) * SIZE_STEPS);
    if (size < SIZE_STEPS) return;
    line set = line_of(text_cache, target, text, size);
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

float rp_text_cache_width(rp_text_cache *text_cache, const rp_asset *font, const char *text,
                          float font_size) {
    text_runs runs;
    fonts_split(&text_cache->fonts, font, text, &runs);
    int width = measure(&text_cache->fonts, &runs, MEASURING_SIZE).width;
    return (float)width * font_size * SIZE_STEPS / MEASURING_SIZE;
}

static void drop_idle_lines(rp_text_cache *text_cache, int max_idle_pictures) {
    line *lines = RP_ITEMS(line, &text_cache->lines);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(line, &text_cache->lines); i++) {
        if (lines[i].idle_pictures++ < max_idle_pictures) {
            lines[kept++] = lines[i];
        } else {
            rp_texture_free(&lines[i].texture);
        }
    }
    text_cache->lines.size = kept * sizeof *lines;
}

void rp_text_cache_age(rp_text_cache *text_cache) {
    drop_idle_lines(text_cache, MAX_IDLE_PICTURES);
}

void rp_text_cache_free(rp_text_cache *text_cache) {
    drop_idle_lines(text_cache, 0);
    fonts_free(&text_cache->fonts);
    rp_buffer_free(&text_cache->lines);
}
