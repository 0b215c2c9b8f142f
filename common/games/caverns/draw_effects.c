#include "assets.h"
#include "draw_parts.h"

const rp_tileset sprites = {&sprites_png, TILE, TILE};

rp_element *draw_standing(const rp_shot *shot, int frame, rp_vec2 feet) {
    return rp_draw_sprite(shot->sight.scene, &sprites, frame, feet.x - TILE / 2.0F, feet.y - TILE);
}

void draw_glow(const rp_shot *shot, rp_vec2 centre, float radius, rp_color color) {
    rp_element *glow =
        rp_draw_image(shot->sight.scene, &glow_png, centre.x - radius, centre.y - radius);
    glow->size = (rp_vec2){2 * radius, 2 * radius};
    glow->color = color;
}

void draw_burst(const rp_shot *shot, rp_vec2 centre, float radius, float progress, rp_color color) {
    static const rp_vec2 rays[] = {{1, 0},  {0.6F, 0.6F},   {0, 1},  {-0.6F, 0.6F},
                                   {-1, 0}, {-0.6F, -0.6F}, {0, -1}, {0.6F, -0.6F}};
    if (progress >= 1) return;
    float spread = radius * progress * (2 - progress), side = 3 - 2 * progress;
    for (int i = 0; i < RP_COUNT(rays); i++) {
        rp_draw_rect(shot->sight.scene, centre.x + rays[i].x * spread - side / 2,
                     centre.y + rays[i].y * spread - side / 2, side, side,
                     rp_fade(color, 2 - 2 * progress));
    }
}

void draw_label(rp_scene *scene, rp_vec2 at, float size, rp_align align, rp_color color,
                const char *text) {
    float drop = size / 12;
    rp_color shadow = (INK & ~0xffU) | (color & 0xffU);
    rp_draw_text(scene, at.x + drop, at.y + drop, size, shadow, "%s", text)->align = align;
    rp_draw_text(scene, at.x, at.y, size, color, "%s", text)->align = align;
}
