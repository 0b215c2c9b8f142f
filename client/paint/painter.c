#include "paint/painter.h"

#include "core/descriptor.h"
#include "paint/rasterizer.h"
#include "paint/target.h"
#include "paint/text_cache.h"

#include <SDL_image.h>
#include <SDL_ttf.h>

/// SDL filters by texture and not by call, so an image that is drawn both ways has two.
typedef struct loaded_image {
    const rp_asset *asset;
    rp_texture texture;
} loaded_image;

static rp_texture texture_of(rp_buffer *images, const rp_target *target, const rp_asset *asset,
                             bool smooth) {
    for (int i = 0; i < RP_LENGTH(loaded_image, images); i++) {
        const loaded_image *known = &RP_ITEMS(loaded_image, images)[i];
        if (known->asset == asset && known->texture.smooth == smooth) return known->texture;
    }
    SDL_Surface *decoded = IMG_Load_RW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true);
    loaded_image image = {asset, rp_texture_make(target, decoded, smooth)};
    rp_buffer_append(images, &image, sizeof image);
    return image.texture;
}

static rp_vec2 snap(rp_vec2 point) {
    return (rp_vec2){(float)rp_nearest_pixel(point.x), (float)rp_nearest_pixel(point.y)};
}

/// Loads the image if it must. One that cannot be decoded is left out.
static void paint_image(rp_buffer *images, const rp_target *target,
                        const rp_image_primitive *image) {
    rp_texture texture = texture_of(images, target, image->asset, image->smooth);
    if (!texture.width) return;
    rp_quad to = rp_scale_quad(image->quad, target->pixel_ratio);
    if (rp_quad_is_upright(to)) to = (rp_quad){snap(to.origin), snap(to.across), snap(to.down)};
    rp_texture_map(&texture, target, image->source, to, image->head.color);
}

struct rp_painter {
    SDL_Renderer *renderer;
    SDL_Surface *surface; ///< What the renderer draws on, if that is no window.
    rp_rasterizer rasterizer;
    rp_buffer images; ///< Of loaded_image.
    rp_text_cache text_cache;
};

rp_painter *rp_painter_create(SDL_Renderer *renderer, rp_error *error) {
    if (TTF_Init() != 0) {
        rp_error_set(error, "cannot start SDL_ttf: %s", SDL_GetError());
        return NULL;
    }
    rp_painter *painter = RP_NEW(rp_painter);
    painter->renderer = renderer;
    if (rp_text_cache_load(&painter->text_cache, NULL, error)) return painter;
    rp_painter_destroy(painter);
    return NULL;
}

void rp_painter_use_surface(rp_painter *painter, SDL_Surface *surface) {
    painter->surface = surface;
}

/// A window's surface is replaced whenever it is resized, so this looks it up each time.
static rp_target target_of(const rp_painter *painter, float pixel_ratio) {
    rp_target target = {painter->renderer, painter->surface, pixel_ratio};
    SDL_RendererInfo info;
    SDL_Window *window = SDL_RenderGetWindow(painter->renderer);
    if (window && SDL_GetRendererInfo(painter->renderer, &info) == 0 &&
        info.flags & SDL_RENDERER_SOFTWARE) {
        target.surface = SDL_GetWindowSurface(window);
    }
    Uint32 format = target.surface ? target.surface->format->format : 0;
    if (format != SDL_PIXELFORMAT_XRGB8888 && format != SDL_PIXELFORMAT_ARGB8888) {
        target.surface = NULL;
    }
    return target;
}

void rp_painter_destroy(rp_painter *painter) {
    if (!painter) return;
    rp_painter_forget(painter);
    rp_rasterizer_free(&painter->rasterizer);
    free(painter);
    TTF_Quit();
}

bool rp_painter_load(rp_painter *painter, const rp_game *game, rp_error *error) {
    rp_target target = target_of(painter, 1);
    bool loaded = true;
    for (int i = 0; loaded && i < rp_game_asset_count(game); i++) {
        const rp_asset *asset = game->assets[i];
        if (asset->kind == RP_ASSET_IMAGE) {
            loaded = texture_of(&painter->images, &target, asset, false).width ||
                     rp_fail(error, "cannot load the image %s: %s", asset->name, SDL_GetError());
        } else if (asset->kind == RP_ASSET_FONT) {
            loaded = rp_text_cache_load(&painter->text_cache, asset, error);
        }
    }
    return loaded;
}

void rp_painter_forget(rp_painter *painter) {
    for (int i = 0; i < RP_LENGTH(loaded_image, &painter->images); i++) {
        rp_texture_free(&RP_ITEMS(loaded_image, &painter->images)[i].texture);
    }
    rp_buffer_free(&painter->images);
    rp_text_cache_free(&painter->text_cache);
}

static void set_clip(rp_target *target, const rp_box_primitive *clip) {
    target->clip = rp_snap_box(clip->box, target->pixel_ratio);
    if (target->surface) {
        SDL_Rect whole = {0, 0, target->surface->w, target->surface->h};
        if (!SDL_IntersectRect(&target->clip, &whole, &target->clip)) target->clip.w = 0;
    } else {
        SDL_RenderSetClipRect(target->renderer, &target->clip);
    }
}

static void paint_box(const rp_target *target, const rp_box_primitive *box) {
    SDL_Rect pixels = rp_snap_box(box->box, target->pixel_ratio);
    pixels.w = SDL_max(pixels.w, 1);
    pixels.h = SDL_max(pixels.h, 1);
    if (SDL_IntersectRect(&pixels, &target->clip, &pixels)) {
        rp_target_fill(target, &pixels, 1, box->head.color);
    }
}

void rp_painter_paint(rp_painter *painter, const rp_picture *picture, float pixel_ratio) {
    rp_target target = target_of(painter, pixel_ratio);
    if (target.surface) SDL_RenderFlush(painter->renderer); // What is queued goes underneath.
    rp_bytes list = rp_picture_primitives(picture);
    for (const rp_primitive *head; (head = rp_primitive_take(&list));) {
        const void *record = head;
        if (head->kind != RP_PRIMITIVE_CLIP && SDL_RectEmpty(&target.clip)) continue;
        switch ((rp_primitive_kind)head->kind) {
        case RP_PRIMITIVE_CLIP: set_clip(&target, record); break;
        case RP_PRIMITIVE_BOX: paint_box(&target, record); break;
        case RP_PRIMITIVE_POLYGON: rp_rasterizer_fill(&painter->rasterizer, &target, record); break;
        case RP_PRIMITIVE_IMAGE: paint_image(&painter->images, &target, record); break;
        case RP_PRIMITIVE_TEXT: rp_text_cache_paint(&painter->text_cache, &target, record); break;
        }
    }
    SDL_RenderSetClipRect(painter->renderer, NULL);
    rp_text_cache_age(&painter->text_cache);
}

float rp_painter_text_width(rp_painter *painter, const rp_asset *font, const char *text,
                            float font_size) {
    return rp_text_cache_width(&painter->text_cache, font, text, font_size);
}
