#include "paint/target.h"

// Without a GPU, on a surface of 0xXXRRGGBB pixels.

static const uint32_t opaque = 0xff000000, white = 0xffffffff;

static uint32_t *row_of(const SDL_Surface *surface, int y) {
    return (uint32_t *)surface->pixels + (size_t)y * (surface->pitch / sizeof(uint32_t));
}

/// Goes `weight` 256ths of the way from one pixel to another, two channels at a time.
static uint32_t mix(uint32_t from, uint32_t to, uint32_t weight) {
    const uint32_t mask = 0x00ff00ff, half = 0x00800080;
    uint32_t even = (from & mask) * (256 - weight) + (to & mask) * weight + half;
    uint32_t odd = (from >> 8 & mask) * (256 - weight) + (to >> 8 & mask) * weight + half;
    return (even >> 8 & mask) | (odd & ~mask);
}

static uint32_t weight_of(uint32_t alpha) {
    return alpha + alpha / 128;
}

static void software_fill(SDL_Surface *surface, const SDL_Rect *rects, int count, rp_color color) {
    uint32_t pixel = opaque | color >> 8, weight = weight_of(color & 0xff);
    for (const SDL_Rect *rect = rects; rect < rects + count; rect++) {
        int width = rect->w, end = rect->y + rect->h;
        for (int y = rect->y; y < end; y++) {
            uint32_t *row = row_of(surface, y) + rect->x;
            if (weight == 256) {
                for (int x = 0; x < width; x++) row[x] = pixel;
            } else {
                for (int x = 0; x < width; x++) row[x] = mix(row[x], pixel, weight);
            }
        }
    }
}

/// A texel is 0xAARRGGBB.
static inline uint32_t tinted(uint32_t texel, rp_color tint) {
    return (texel >> 24) * weight_of(tint & 0xff) >> 8 << 24 |
           (texel >> 16 & 0xff) * weight_of(tint >> 24) >> 8 << 16 |
           (texel >> 8 & 0xff) * weight_of(tint >> 16 & 0xff) >> 8 << 8 |
           (texel & 0xff) * weight_of(tint >> 8 & 0xff) >> 8;
}

static inline uint32_t laid_over(uint32_t pixel, uint32_t texel) {
    return mix(pixel, opaque | texel, weight_of(texel >> 24));
}

static uint32_t texel_at(const SDL_Surface *texels, int x, int y) {
    return row_of(texels, SDL_clamp(y, 0, texels->h - 1))[SDL_clamp(x, 0, texels->w - 1)];
}

static uint32_t filter(const SDL_Surface *texels, float x, float y) {
    int right = (int)(x + 0.5F), below = (int)(y + 0.5F);
    uint32_t across = (uint32_t)((x + 0.5F - (float)right) * 256);
    uint32_t down = (uint32_t)((y + 0.5F - (float)below) * 256);
    return mix(
        mix(texel_at(texels, right - 1, below - 1), texel_at(texels, right, below - 1), across),
        mix(texel_at(texels, right - 1, below), texel_at(texels, right, below), across), down);
}

/// The texel under the middle of a pixel, on a side that runs from pixel edge `start` to `end`.
static int texel_along(int pixel, float start, float end, float first, float length, int limit) {
    double texel = first + (pixel + 0.5 - start) / ((double)end - start) * length;
    return (int)SDL_clamp(texel, 0, limit - 1);
}

enum { MAX_SPAN = 256 };

/// The texels for part of a row of pixels. Enlarged art uses one for several rows.
typedef struct span {
    int width, columns[MAX_SPAN];
    uint32_t texels[MAX_SPAN];
    uint32_t any, all; ///< The bits that are set in any texel, and in all.
    bool blends;       ///< Some texel is neither clear nor opaque.
} span;

static void gather(span *part, const uint32_t *row, rp_color tint) {
    const int width = part->width;
    for (int x = 0; x < width; x++) part->texels[x] = row[part->columns[x]];
    if (tint != white) {
        for (int x = 0; x < width; x++) part->texels[x] = tinted(part->texels[x], tint);
    }
    uint32_t any = 0, all = white, partial = 0;
    for (int x = 0; x < width; x++) {
        any |= part->texels[x];
        all &= part->texels[x];
        partial |= ((part->texels[x] >> 24) + 1) & 0xfe;
    }
    part->any = any;
    part->all = all;
    part->blends = partial;
}

/// No loop has a branch, so that the compiler does several pixels at a time.
static void lay_span(uint32_t *restrict pixels, const span *part) {
    const int width = part->width;
    const uint32_t *texels = part->texels;
    if (part->all >= opaque) {
        memcpy(pixels, texels, width * sizeof *pixels);
    } else if (part->blends) {
        for (int x = 0; x < width; x++) pixels[x] = laid_over(pixels[x], texels[x]);
    } else if (part->any & opaque) {
        for (int x = 0; x < width; x++) {
            const uint32_t shown = 0 - (texels[x] >> 31);
            pixels[x] = (texels[x] & shown) | (pixels[x] & ~shown);
        }
    }
}

/// The usual case: no filter, and rows of pixels show rows of texels.
static void stretch(const SDL_Surface *texels, SDL_Surface *surface, SDL_Rect area, rp_rect source,
                    rp_quad to, rp_color tint) {
    for (int left = area.x; left < area.x + area.w; left += MAX_SPAN) {
        span part;
        part.width = SDL_min(MAX_SPAN, area.x + area.w - left);
        for (int x = 0; x < part.width; x++) {
            part.columns[x] =
                texel_along(left + x, to.origin.x, to.across.x, source.x, source.width, texels->w);
        }
        for (int y = area.y, gathered = 0; y < area.y + area.h; y++) {
            int row = texel_along(y, to.origin.y, to.down.y, source.y, source.height, texels->h);
            if (y == area.y || row != gathered) gather(&part, row_of(texels, row), tint);
            gathered = row;
            lay_span(row_of(surface, y) + left, &part);
        }
    }
}

static void software_map(const rp_texture *texture, const rp_target *target, rp_rect source,
                         rp_quad to, rp_color tint) {
    SDL_Rect area = rp_snap_box(rp_quad_bounds(to), 1);
    if (!SDL_IntersectRect(&area, &target->clip, &area)) return;
    rp_transform placing = {{to.across.x - to.origin.x, to.across.y - to.origin.y},
                            {to.down.x - to.origin.x, to.down.y - to.origin.y},
                            {to.origin.x - 0.5F, to.origin.y - 0.5F}};
    bool unscaled = placing.x_axis.x == source.width && placing.y_axis.y == source.height;
    if (placing.x_axis.y == 0 && placing.y_axis.x == 0 && (unscaled || !texture->smooth)) {
        stretch(texture->texels, target->surface, area, source, to, tint);
        return;
    }
    rp_transform finding = rp_transform_inverse(&placing);
    for (int y = area.y; y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++) {
            rp_vec2 share = rp_transform_point(&finding, (float)x, (float)y);
            if (!(share.x >= 0 && share.x < 1 && share.y >= 0 && share.y < 1)) continue;
            float u = source.x + share.x * source.width, v = source.y + share.y * source.height;
            const uint32_t texel = texture->smooth ? filter(texture->texels, u, v)
                                                   : texel_at(texture->texels, (int)u, (int)v);
            uint32_t *pixel = row_of(target->surface, y) + x;
            if (texel & opaque) *pixel = laid_over(*pixel, tinted(texel, tint));
        }
    }
}

// With or without one.

SDL_Rect rp_snap_box(rp_box box, float pixel_ratio) {
    int x = rp_nearest_pixel(box.left * pixel_ratio), y = rp_nearest_pixel(box.top * pixel_ratio);
    return (SDL_Rect){x, y, rp_nearest_pixel(box.right * pixel_ratio) - x,
                      rp_nearest_pixel(box.bottom * pixel_ratio) - y};
}

rp_quad rp_scale_quad(rp_quad quad, float pixel_ratio) {
    return (rp_quad){{quad.origin.x * pixel_ratio, quad.origin.y * pixel_ratio},
                     {quad.across.x * pixel_ratio, quad.across.y * pixel_ratio},
                     {quad.down.x * pixel_ratio, quad.down.y * pixel_ratio}};
}

void rp_target_fill(const rp_target *target, const SDL_Rect *rects, int count, rp_color color) {
    if (target->surface) {
        software_fill(target->surface, rects, count, color);
        return;
    }
    SDL_Color channels = rp_channels_of(color);
    SDL_SetRenderDrawBlendMode(target->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(target->renderer, channels.r, channels.g, channels.b, channels.a);
    SDL_RenderFillRects(target->renderer, rects, count);
}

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
        if (target->surface) software_map(texture, target, source, to, tint);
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
