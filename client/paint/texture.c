#include "paint/texture.h"

#define FORMAT SDL_PIXELFORMAT_ARGB8888

rp_texture rp_texture_make(SDL_Renderer *renderer, SDL_Surface *surface, bool smooth) {
    rp_texture texture = {.smooth = smooth};
    if (surface) texture.handle = SDL_CreateTextureFromSurface(renderer, surface);
    if (texture.handle) {
        texture.width = surface->w;
        texture.height = surface->h;
        SDL_SetTextureBlendMode(texture.handle, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(texture.handle,
                                smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
        SDL_RendererInfo info;
        if (SDL_GetRendererInfo(renderer, &info) == 0 && info.flags & SDL_RENDERER_SOFTWARE) {
            texture.texels = SDL_ConvertSurfaceFormat(surface, FORMAT, 0);
        }
    }
    SDL_FreeSurface(surface);
    return texture;
}

void rp_texture_free(rp_texture *texture) {
    if (texture->handle) SDL_DestroyTexture(texture->handle);
    SDL_FreeSurface(texture->texels);
}

void rp_texture_copy(const rp_texture *texture, const rp_target *target, SDL_Rect source,
                     SDL_Rect to, SDL_RendererFlip flip, rp_color tint) {
    SDL_Color channels = rp_channels_of(tint);
    SDL_SetTextureColorMod(texture->handle, channels.r, channels.g, channels.b);
    SDL_SetTextureAlphaMod(texture->handle, channels.a);
    SDL_RenderCopyEx(target->renderer, texture->handle, &source, &to, 0, NULL, flip);
}

static uint32_t texel_at(const SDL_Surface *texels, int x, int y) {
    const uint32_t *first = texels->pixels;
    return first[SDL_clamp(y, 0, texels->h - 1) * (texels->pitch / 4) +
                 SDL_clamp(x, 0, texels->w - 1)];
}

/// Mixes two channels at a time.
static uint32_t mix(uint32_t from, uint32_t to, float share) {
    uint32_t weight = (uint32_t)(share * 256), mask = 0x00ff00ff;
    uint32_t even = (from & mask) * (256 - weight) + (to & mask) * weight;
    uint32_t odd = (from >> 8 & mask) * (256 - weight) + (to >> 8 & mask) * weight;
    return (even >> 8 & mask) | (odd & ~mask);
}

static uint32_t sample(const rp_texture *texture, float x, float y) {
    const SDL_Surface *texels = texture->texels;
    if (!texture->smooth) return texel_at(texels, (int)x, (int)y);
    int right = (int)(x + 0.5F), below = (int)(y + 0.5F);
    float across = x + 0.5F - (float)right, down = y + 0.5F - (float)below;
    return mix(
        mix(texel_at(texels, right - 1, below - 1), texel_at(texels, right, below - 1), across),
        mix(texel_at(texels, right - 1, below), texel_at(texels, right, below), across), down);
}

/// The software renderer's triangles lose a row of texels, ignore quarter turns and never filter.
/// So this makes the upright image that the quad would leave, and copies that.
static void resample(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                     rp_color tint) {
    SDL_Rect area = rp_target_snap(&(rp_target){.pixel_ratio = 1}, rp_quad_bounds(to));
    if (!SDL_IntersectRect(&area, &target->clip, &area)) return;
    rp_texture upright = {
        SDL_CreateTexture(target->renderer, FORMAT, SDL_TEXTUREACCESS_STATIC, area.w, area.h)};
    if (!upright.handle) return;
    rp_transform placing = {{to.across.x - to.origin.x, to.across.y - to.origin.y},
                            {to.down.x - to.origin.x, to.down.y - to.origin.y},
                            {to.origin.x - area.x - 0.5F, to.origin.y - area.y - 0.5F}};
    rp_transform finding = rp_transform_inverse(&placing);
    uint32_t *pixels = rp_allocate((size_t)area.w * area.h, sizeof *pixels);
    for (int y = 0; y < area.h; y++) {
        for (int x = 0; x < area.w; x++) {
            rp_vec2 share = rp_transform_point(&finding, (float)x, (float)y);
            if (!(share.x >= 0 && share.x < 1 && share.y >= 0 && share.y < 1)) continue;
            pixels[y * area.w + x] = sample(texture, source.x + share.x * source.width,
                                            source.y + share.y * source.height);
        }
    }
    SDL_UpdateTexture(upright.handle, NULL, pixels, area.w * (int)sizeof *pixels);
    SDL_SetTextureBlendMode(upright.handle, SDL_BLENDMODE_BLEND);
    rp_texture_copy(&upright, target, (SDL_Rect){0, 0, area.w, area.h}, area, SDL_FLIP_NONE, tint);
    rp_texture_free(&upright);
    free(pixels);
}

void rp_texture_map(const rp_texture *texture, const rp_target *target, rp_rect source, rp_quad to,
                    rp_color tint) {
    if (texture->texels) {
        resample(texture, target, source, to, tint);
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
