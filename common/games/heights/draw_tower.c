#include "draw_parts.h"

#include <math.h>

enum { WINDOW_PITCH = 260, WINDOW_PARALLAX = 4, BRICK_HEIGHT = 75, BRICK_WIDTH = 170 };

/// Cool and safe when wide, hot when narrow.
static rp_color width_color(int32_t width) {
    static const struct {
        int32_t from;
        rp_color color;
    } bands[] = {{560, 0x5b7cfaff}, {340, 0x38b6f0ff}, {280, 0x2fd6b0ff}, {230, 0x8fe05aff},
                 {180, 0xf7d046ff}, {135, 0xff9445ff}, {0, 0xff5277ff}};
    int band = 0;
    while (width < bands[band].from) band++;
    return bands[band].color;
}

/// How far down a pattern that repeats every `pitch` has slid.
static float slide(rp_fixed distance, int32_t pitch) {
    return rp_fixed_to_float(distance % RP_FIXED(pitch));
}

/// The far wall slides by slowly, which gives depth.
static void draw_far_wall(const pane *on) {
    rp_draw_rect(on->scene, 0, on->bounds.y, TOWER_WIDTH, on->bounds.height, NIGHT);
    float bottom = slide(on->scroll / WINDOW_PARALLAX, 2 * WINDOW_PITCH) + WINDOW_PITCH;
    for (int row = 0; bottom - row * WINDOW_PITCH > on->bounds.y - WINDOW_PITCH; row++) {
        for (int x = row % 2 ? 125 : 292; x < TOWER_WIDTH - 100; x += 333) {
            float y = bottom - row * WINDOW_PITCH;
            rp_draw_rect(on->scene, x, y, 84, 130, 0x10141fff)->radius = 42;
            rp_draw_rect(on->scene, x, y + 65, 84, 75, 0x10141fff);
        }
    }
}

static void draw_side_wall(const pane *on, float edge, float outward) {
    const float width = -on->bounds.x;
    rp_begin_group(on->scene, edge, 0)->scale.x = outward;
    rp_draw_rect(on->scene, 0, on->bounds.y, width, on->bounds.height, 0x11141dff);
    float bottom = slide(on->scroll, 2 * BRICK_HEIGHT) + BRICK_HEIGHT;
    for (int row = 0; bottom - row * BRICK_HEIGHT > on->bounds.y - BRICK_HEIGHT; row++) {
        rp_draw_rect(on->scene, 0, bottom - row * BRICK_HEIGHT, BRICK_WIDTH / (row % 2 + 1.5F),
                     BRICK_HEIGHT - 6, 0x1a1f2dff);
    }
    rp_draw_rect(on->scene, 0, on->bounds.y, 5, on->bounds.height, 0x3a4360ff);
    rp_end_group(on->scene);
}

static void draw_chevron(rp_scene *scene, float x, float y, float size, rp_color color) {
    const rp_vec2 points[] = {
        {x - size, y + size / 3}, {x, y - size / 3}, {x + size, y + size / 3}};
    rp_draw_path(scene, points, RP_COUNT(points), color)->stroke = size / 3;
}

static void draw_boost_block(const pane *on, rp_rect box, rp_color color) {
    rp_draw_rect(on->scene, box.x, box.y, box.width, box.height, rp_fade(color, 0.25F))->radius = 8;
    float phase = ((float)(on->world->ticks % 24) + on->view->blend) / 24;
    for (int i = 0; i < 3; i++) {
        float risen = ((float)i + phase) / 3;
        draw_chevron(on->scene, box.x + box.width / 2, box.y + box.height - 14 - 80 * risen, 26,
                     rp_fade(color, 5 * risen * (1 - risen)));
    }
    rp_draw_rect(on->scene, box.x, box.y, box.width, 12, color)->radius = 6;
}

static void draw_platform(const pane *on, int32_t floor) {
    const platform slab = tower_platform(on->world->tower, floor);
    if (slab.kind == NO_PLATFORM) return;
    const climber *self = &on->world->climbers[on->seat];
    const rp_color color = width_color(slab.right - slab.left);
    const rp_rect box = {slab.left, pane_y(on, floor_top(floor)), slab.right - slab.left,
                         platform_thickness(slab)};
    if (floor == 0) {
        rp_draw_rect(on->scene, 0, box.y, TOWER_WIDTH, VIEW_HEIGHT, 0x151a2bff);
        rp_draw_rect(on->scene, 0, box.y, TOWER_WIDTH, 10, color);
        return;
    }
    if (slab.kind == BOOST_BLOCK) {
        draw_boost_block(on, box, color);
    } else {
        rp_draw_rect(on->scene, box.x, box.y, box.width, box.height, color)->radius = 8;
    }
    float flash = 1 - ticks_since(on->view, self->jumped_at) / 14;
    if (floor == self->jump_floor && flash > 0) {
        rp_draw_rect(on->scene, box.x, box.y, box.width, box.height, rp_fade(INK, flash))->radius =
            8;
    }
    if (floor % SECTION_FLOORS == 0) {
        rp_draw_rect(on->scene, 450, box.y + 4, 100, 44, color)->radius = 12;
        rp_draw_text(on->scene, 500, box.y + 26, 30, NIGHT, "%d", floor)->align = RP_ALIGN_CENTER;
    }
}

/// Signs that say, below a high ledge, that only the fast jump will do.
static void draw_ledge_signs(const pane *on, int32_t floor) {
    platform ledge = tower_platform(on->world->tower, floor + LEDGE_FLOORS);
    if (ledge.kind != HIGH_LEDGE) return;
    for (int i = 1; i < LEDGE_FLOORS; i++) {
        draw_chevron(on->scene, (ledge.left + ledge.right) / 2.0F, pane_y(on, floor_top(floor + i)),
                     44, 0x252d45ff);
    }
}

/// Glows along the bottom once the scroll runs, and more as the climber nears it.
static void draw_danger(const pane *on) {
    const climber *self = &on->world->climbers[on->seat];
    if (!self->scrolling) return;
    float nearness = fminf(fmaxf(1 + pane_y(on, self->body.y) / 450, 0), 1);
    for (int band = 1; band <= 8; band++) {
        float height = (float)(band * band) * (0.8F + 1.6F * nearness);
        rp_draw_rect(on->scene, 0, -height, TOWER_WIDTH, height, rp_fade(DANGER, 0.06F));
    }
    rp_draw_rect(on->scene, 0, -5, TOWER_WIDTH, 5, DANGER);
}

void draw_tower(const pane *on) {
    const int32_t lowest = floor_under(on->scroll);
    const int32_t highest = floor_under(on->scroll + RP_FIXED(on->bounds.height)) + 1;
    draw_far_wall(on);
    for (int32_t floor = lowest - LEDGE_FLOORS; floor <= highest; floor++) {
        draw_ledge_signs(on, floor);
    }
    for (int32_t floor = lowest; floor <= highest; floor++) draw_platform(on, floor);
    draw_danger(on);
    draw_side_wall(on, 0, -1);
    draw_side_wall(on, TOWER_WIDTH, 1);
}
