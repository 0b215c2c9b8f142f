#include "paint/images.h"

#include <SDL_image.h>

/// SDL filters by texture and not by call, so an image that is drawn both ways has two.
typedef struct loaded_image {
    const rp_asset *asset;
    rp_texture texture;
} loaded_image;

static rp_texture texture_of(rp_images *images, const rp_target *target, const rp_asset *asset,
                             bool smooth) {
    for (int i = 0; i < RP_LENGTH(loaded_image, &images->textures); i++) {
        const loaded_image *known = &RP_ITEMS(loaded_image, &images->textures)[i];
        if (known->asset == asset && known->texture.smooth == smooth) return known->texture;
    }
    SDL_Surface *decoded = IMG_Load_RW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true);
    loaded_image image = {asset, rp_texture_make(target, decoded, smooth)};
    rp_buffer_append(&images->textures, &image, sizeof image);
    return image.texture;
}

bool rp_images_load(rp_images *images, const rp_target *target, const rp_asset *asset,
                    rp_error *error) {
    return texture_of(images, target, asset, false).width ||
           rp_fail(error, "cannot load the image %s: %s", asset->name, SDL_GetError());
}

static rp_vec2 snap(rp_vec2 point) {
    return (rp_vec2){(float)rp_nearest_pixel(point.x), (float)rp_nearest_pixel(point.y)};
}

void rp_images_paint(rp_images *images, const rp_target *target, const rp_image_primitive *image) {
    rp_texture texture = texture_of(images, target, image->asset, image->smooth);
    if (!texture.width) return;
    rp_quad to = rp_scale_quad(image->quad, target->pixel_ratio);
    if (rp_quad_is_upright(to)) to = (rp_quad){snap(to.origin), snap(to.across), snap(to.down)};
    rp_texture_map(&texture, target, image->source, to, image->head.color);
}

void rp_images_free(rp_images *images) {
    for (int i = 0; i < RP_LENGTH(loaded_image, &images->textures); i++) {
        rp_texture_free(&RP_ITEMS(loaded_image, &images->textures)[i].texture);
    }
    rp_buffer_free(&images->textures);
}
