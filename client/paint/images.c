#include "paint/images.h"

#include "paint/texture.h"

#include <SDL_image.h>

/// SDL filters by texture and not by call, so an image that is drawn both ways has two.
typedef struct loaded_image {
    const rp_asset *asset;
    rp_texture texture;
} loaded_image;

static rp_texture texture_of(rp_images *images, SDL_Renderer *renderer, const rp_asset *asset,
                             bool smooth) {
    for (int i = 0; i < RP_LENGTH(loaded_image, &images->textures); i++) {
        const loaded_image *known = &RP_ITEMS(loaded_image, &images->textures)[i];
        if (known->asset == asset && known->texture.smooth == smooth) return known->texture;
    }
    SDL_Surface *decoded = IMG_Load_RW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true);
    loaded_image image = {asset, rp_texture_make(renderer, decoded, smooth)};
    rp_buffer_append(&images->textures, &image, sizeof image);
    return image.texture;
}

bool rp_images_load(rp_images *images, SDL_Renderer *renderer, const rp_asset *asset,
                    rp_error *error) {
    return texture_of(images, renderer, asset, false).handle ||
           rp_fail(error, "cannot load the image %s: %s", asset->name, SDL_GetError());
}

/// Along one axis: whole texels, and the whole pixels that show them.
typedef struct strip {
    int texel, texel_count;
    int pixel, pixel_count;
} strip;

enum { MAX_STRIPS = 3 };

/// SDL copies only whole texels, and stretches them to fit if it has to clip. So a side that runs
/// from pixel `start` to `end` is clipped here, and a part of a texel at either end of it becomes a
/// strip of its own. Returns how many strips there are.
static int split_side(double texel, double texel_count, int start, int end, int clip_start,
                      int clip_size, strip strips[MAX_STRIPS]) {
    int low = SDL_max(SDL_min(start, end), clip_start);
    int high = SDL_min(SDL_max(start, end), clip_start + clip_size);
    if (low >= high) return 0;
    double zoom = (end - start) / texel_count;
    double first = texel + ((zoom > 0 ? low : high) - start) / zoom;
    double last = texel + ((zoom > 0 ? high : low) - start) / zoom;
    double inner = SDL_min(ceil(first), last);
    const double cuts[] = {first, inner, SDL_max(floor(last), inner), last};
    int count = 0;
    for (int i = 0; i < MAX_STRIPS; i++) {
        int from = rp_nearest_pixel(start + (cuts[i] - texel) * zoom);
        int to = rp_nearest_pixel(start + (cuts[i + 1] - texel) * zoom);
        if (from == to) continue;
        int lowest = (int)cuts[i];
        strips[count++] =
            (strip){lowest, (int)ceil(cuts[i + 1]) - lowest, SDL_min(from, to), abs(to - from)};
    }
    return count;
}

static void paint_upright(const rp_target *target, const rp_texture *texture,
                          const rp_image_primitive *image, rp_quad to) {
    rp_rect source = image->source;
    strip columns[MAX_STRIPS], rows[MAX_STRIPS];
    int column_count = split_side(source.x, source.width, (int)to.origin.x, (int)to.across.x,
                                  target->clip.x, target->clip.w, columns);
    int row_count = split_side(source.y, source.height, (int)to.origin.y, (int)to.down.y,
                               target->clip.y, target->clip.h, rows);
    SDL_RendererFlip flip = (to.across.x < to.origin.x ? SDL_FLIP_HORIZONTAL : 0) |
                            (to.down.y < to.origin.y ? SDL_FLIP_VERTICAL : 0);
    for (const strip *y = rows; y < rows + row_count; y++) {
        for (const strip *x = columns; x < columns + column_count; x++) {
            SDL_Rect texels = {x->texel, y->texel, x->texel_count, y->texel_count};
            SDL_Rect pixels = {x->pixel, y->pixel, x->pixel_count, y->pixel_count};
            rp_texture_copy(texture, target, texels, pixels, flip, image->head.color);
        }
    }
}

static rp_vec2 snap(rp_vec2 point) {
    return (rp_vec2){(float)rp_nearest_pixel(point.x), (float)rp_nearest_pixel(point.y)};
}

void rp_images_paint(rp_images *images, const rp_target *target, const rp_image_primitive *image) {
    rp_texture texture = texture_of(images, target->renderer, image->asset, image->smooth);
    if (!texture.handle) return;
    rp_quad to = rp_target_scale(target, image->quad);
    if (rp_quad_is_upright(to)) to = (rp_quad){snap(to.origin), snap(to.across), snap(to.down)};
    if (to.across.y == to.origin.y && to.down.x == to.origin.x) {
        paint_upright(target, &texture, image, to);
    } else {
        rp_texture_map(&texture, target, image->source, to, image->head.color);
    }
}

void rp_images_free(rp_images *images) {
    for (int i = 0; i < RP_LENGTH(loaded_image, &images->textures); i++) {
        rp_texture_free(&RP_ITEMS(loaded_image, &images->textures)[i].texture);
    }
    rp_buffer_free(&images->textures);
}
