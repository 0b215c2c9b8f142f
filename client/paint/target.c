#include "paint/target.h"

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
    SDL_Color channels = rp_channels_of(color);
    // The software renderer fills many times faster when it need not blend.
    SDL_SetRenderDrawBlendMode(target->renderer,
                               channels.a == 0xff ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(target->renderer, channels.r, channels.g, channels.b, channels.a);
}
