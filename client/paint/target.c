#include "paint/target.h"

#include "paint/software.h"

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
        rp_software_fill(target->surface, rects, count, color);
        return;
    }
    SDL_Color channels = rp_channels_of(color);
    SDL_SetRenderDrawBlendMode(target->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(target->renderer, channels.r, channels.g, channels.b, channels.a);
    SDL_RenderFillRects(target->renderer, rects, count);
}
