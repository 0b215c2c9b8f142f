#include "paint/texture.h"

#include "paint/software.h"

rp_texture rp_texture_make(const rp_target *target, SDL_Surface *image, bool smooth) {
    if (!image) return (rp_texture){.smooth = smooth};
    rp_texture texture = {.width = image->w, .height = image->h, .smooth = smooth};
    if (target->surface) {
        texture.texels = SDL_ConvertSurfaceFormat(image, SDL_PIXELFORMAT_ARGB8888, 0);
    } else if ((texture.handle = SDL_CreateTextureFromSurface(target->renderer, image))) {
        SDL_SetTextureBlendMode(texture.handle, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(texture.handle,
                                smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    }
    if (!texture.texels && !texture.handle) texture.width = 0;
    SDL_FreeSurface(image);
    return texture;
}

void rp_texture_free(rp_texture *texture) {
    if (texture->handle) SDL_DestroyTexture(texture->handle);
    SDL_FreeSurface(texture->texels);
}

void rp_texture_map(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                    rp_color tint) {
    if (texture->texels) {
        if (target->surface) rp_software_map(texture, target, source, to, tint);
        return;
    }
    static const int triangles[] = {0, 1, 2, 1, 3, 2};
    float left = source.x / texture->width, right = (source.x + source.width) / texture->width;
    float top = source.y / texture->height, bottom = (source.y + source.height) / texture->height;
    SDL_Color channels = rp_channels_of(tint);
    rp_vec2 far = rp_quad_far_corner(to);
    const SDL_Vertex corners[] = {
        {{to.origin.x, to.origin.y}, channels, {left, top}},
        {{to.across.x, to.across.y}, channels, {right, top}},
        {{to.down.x, to.down.y}, channels, {left, bottom}},
        {{far.x, far.y}, channels, {right, bottom}},
    };
    SDL_RenderGeometry(target->renderer, texture->handle, corners, RP_COUNT(corners), triangles,
                       RP_COUNT(triangles));
}
