// The palette. Each colour has a mark of its own, so that the game can be played without them.
#include "draw_parts.h"

enum { RADIUS = 38, MAX_CORNERS = 12 };

typedef struct swatch {
    rp_color color, shade;
    int corner_count; ///< Of the mark; 0 is a ring.
    rp_vec2 corners[MAX_CORNERS];
} swatch;

// clang-format off
static const swatch palette[MAX_COLORS] = {
    {0xff5a64ff, 0x9c1f33ff, 3, {{0, -18}, {17, 12}, {-17, 12}}},
    {0x4da3ffff, 0x1a4c9eff, 0},
    {0xffd447ff, 0x9e6c0aff, 10, {{0, -20}, {5, -7}, {19, -6}, {8, 3}, {12, 16}, {0, 9}, {-12, 16},
                                  {-8, 3}, {-19, -6}, {-5, -7}}},
    {0x3fd68aff, 0x11703fff, 4, {{-13, -13}, {13, -13}, {13, 13}, {-13, 13}}},
    {0xc58bffff, 0x62309eff, 4, {{0, -20}, {14, 0}, {0, 20}, {-14, 0}}},
    {0xeef2f7ff, 0x67738aff, 12, {{-5, -17}, {5, -17}, {5, -5}, {17, -5}, {17, 5}, {5, 5}, {5, 17},
                                  {-5, 17}, {-5, 5}, {-17, 5}, {-17, -5}, {-5, -5}}},
    {0xff963cff, 0x96440aff, 4, {{-19, -6}, {19, -6}, {19, 6}, {-19, 6}}},
};
// clang-format on

rp_color ball_color(int color) {
    return palette[color - 1].color;
}

void draw_ball(rp_scene *scene, rp_vec2 at, float size, int color) {
    const swatch *look = &palette[color - 1];
    if (size <= 0) return;
    rp_begin_group(scene, at.x, at.y)->scale = (rp_vec2){size, size};
    rp_draw_circle(scene, 0, 3, RADIUS, look->shade);
    rp_draw_circle(scene, 0, -1, RADIUS - 1, look->color);
    rp_draw_ellipse(scene, -17, -23, 20, 9, 0xffffff70)->rotation = -0.65F;
    if (look->corner_count) {
        rp_draw_path(scene, look->corners, look->corner_count, look->shade);
    } else {
        rp_draw_circle(scene, 0, 0, 13, look->shade)->stroke = 7;
    }
    rp_end_group(scene);
}
