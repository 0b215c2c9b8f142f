#include "paint/target.h"

static SDL_Color channels_of(rp_color color) {
    return (SDL_Color){color >> 24, color >> 16, color >> 8, color};
}

SDL_Rect rp_target_snap(const rp_target *target, rp_box box) {
    float ratio = target->pixel_ratio;
    int x = rp_nearest_pixel(box.left * ratio), y = rp_nearest_pixel(box.top * ratio);
    return (SDL_Rect){x, y, rp_nearest_pixel(box.right * ratio) - x,
                      rp_nearest_pixel(box.bottom * ratio) - y};
}

rp_quad rp_target_scale(const rp_target *target, rp_quad quad) {
    float ratio = target->pixel_ratio;
    return (rp_quad){{quad.origin.x * ratio, quad.origin.y * ratio},
                     {quad.across.x * ratio, quad.across.y * ratio},
                     {quad.down.x * ratio, quad.down.y * ratio}};
}

void rp_target_set_color(const rp_target *target, rp_color color) {
    SDL_Color channels = channels_of(color);
    // The software renderer fills many times faster when it need not blend.
    SDL_SetRenderDrawBlendMode(target->renderer,
                               channels.a == 0xff ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(target->renderer, channels.r, channels.g, channels.b, channels.a);
}

void rp_target_copy(const rp_target *target, SDL_Texture *texture, SDL_Rect source, SDL_Rect to,
                    SDL_RendererFlip flip, rp_color tint) {
    SDL_Color channels = channels_of(tint);
    SDL_SetTextureColorMod(texture, channels.r, channels.g, channels.b);
    SDL_SetTextureAlphaMod(texture, channels.a);
    SDL_RenderCopyEx(target->renderer, texture, &source, &to, 0, NULL, flip);
}

void rp_target_map(const rp_target *target, SDL_Texture *texture, rp_box part, rp_quad to,
                   rp_color tint) {
    static const int triangles[] = {0, 1, 2, 1, 3, 2};
    SDL_Color channels = channels_of(tint);
    rp_vec2 far = rp_quad_far_corner(to);
    const SDL_Vertex corners[] = {
        {{to.origin.x, to.origin.y}, channels, {part.left, part.top}},
        {{to.across.x, to.across.y}, channels, {part.right, part.top}},
        {{to.down.x, to.down.y}, channels, {part.left, part.bottom}},
        {{far.x, far.y}, channels, {part.right, part.bottom}},
    };
    SDL_RenderGeometry(target->renderer, texture, corners, RP_COUNT(corners), triangles,
                       RP_COUNT(triangles));
}
