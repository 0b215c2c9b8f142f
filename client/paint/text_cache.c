#include "paint/text_cache.h"

#include "core/hash.h"

enum {
    SIZE_STEPS = RP_FONT_SIZE_STEPS,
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
    return rp_fonts_open(&text_cache->fonts, font, MEASURING_SIZE) ||
           rp_fail(error, "cannot load the font %s: %s", font ? font->name : "that is built in",
                   SDL_GetError());
}

typedef struct extent {
    int width, above, below; ///< The last two from the baseline.
} extent;

static extent measure(rp_fonts *fonts, const rp_asset *font, int size, const char *text) {
    extent whole = {0};
    for (rp_run run; rp_fonts_take_run(fonts, font, size, &text, &run);) {
        int width = 0, height = 0, ascent = TTF_FontAscent(run.font);
        TTF_SizeUTF8(run.font, run.text, &width, &height);
        whole = (extent){whole.width + width, SDL_max(whole.above, ascent),
                         SDL_max(whole.below, height - ascent)};
    }
    return whole;
}

static void set_line(rp_fonts *fonts, const rp_target *target, const char *text, line *fresh) {
    int size = SDL_min(fresh->size, MAX_SIZE);
    extent room = measure(fonts, fresh->font, size, text);
    if (room.width > MAX_LINE_PIXELS) {
        size = SDL_max(size * MAX_LINE_PIXELS / room.width, SIZE_STEPS);
        room = measure(fonts, fresh->font, size, text);
    }
    if (!room.width) return;
    SDL_Surface *whole = SDL_CreateRGBSurfaceWithFormat(0, room.width, room.above + room.below, 32,
                                                        SDL_PIXELFORMAT_ARGB8888);
    SDL_FillRect(whole, NULL, 0x00ffffff);
    int x = 0;
    for (rp_run run; rp_fonts_take_run(fonts, fresh->font, size, &text, &run);) {
        SDL_Surface *part =
            TTF_RenderUTF8_Blended(run.font, run.text, (SDL_Color){255, 255, 255, 255});
        if (!part) continue;
        SDL_SetSurfaceBlendMode(part, SDL_BLENDMODE_NONE);
        SDL_BlitSurface(part, NULL, whole, &(SDL_Rect){x, room.above - TTF_FontAscent(run.font)});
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

float rp_text_cache_width(rp_text_cache *text_cache, const char *text, float font_size) {
    int width = measure(&text_cache->fonts, NULL, MEASURING_SIZE, text).width;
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
    rp_fonts_free(&text_cache->fonts);
    rp_buffer_free(&text_cache->lines);
}
