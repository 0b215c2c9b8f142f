// What a climber touches: the platforms, the walls, the ground and the fire.
#include "assets.h"
#include "draw_parts.h"

#include <math.h>

enum { GRASS_HEIGHT = 3 * PIXEL, SLAB_END = 2, EMBERS = 12, FIRE_SHOWN = 36 };

/// Cool and safe when wide, hot when narrow.
static rp_color width_color(int32_t width) {
    static const struct {
        int32_t from;
        rp_color color;
    } bands[] = {{560, 0xe0b888ff}, {340, 0x38b6f0ff}, {280, 0x2fd6b0ff}, {230, 0x8fe05aff},
                 {180, 0xf7d046ff}, {135, 0xff9445ff}, {0, 0xff5277ff}};
    int band = 0;
    while (width < bands[band].from) band++;
    return bands[band].color;
}

static void draw_side_walls(const pane *on) {
    const int32_t pitch = PIXEL * (int32_t)pier_png.height;
    const float bottom = slide(on->scroll, pitch);
    for (int row = 0; bottom - row * pitch > on->bounds.y - pitch; row++) {
        draw_picture(on->scene, &pier_png, TOWER_WIDTH, bottom - row * pitch);
        draw_picture(on->scene, &pier_png, 0, bottom - row * pitch)->scale.x = -PIXEL;
    }
}

static void draw_slab(rp_scene *scene, rp_rect box, rp_color color) {
    const rp_rect most = {0, 0, box.width / PIXEL - SLAB_END, slab_png.height};
    const rp_rect end = {slab_png.width - SLAB_END, 0, SLAB_END, slab_png.height};
    draw_part(scene, &slab_png, most, box.x, box.y)->color = color;
    draw_part(scene, &slab_png, end, box.x + PIXEL * most.width, box.y)->color = color;
}

static void draw_updraught(const pane *on, rp_rect box, rp_color color) {
    rp_draw_rect(on->scene, box.x, box.y, box.width, box.height, rp_fade(color, 0.22F));
    for (int side = 0; side < 2; side++) {
        rp_draw_rect(on->scene, box.x + side * (box.width - PIXEL), box.y, PIXEL, box.height,
                     rp_fade(color, 0.6F));
    }
    float phase = ((float)(on->world->ticks % 24) + on->view->blend) / 24;
    for (int i = 0; i < 3; i++) {
        float risen = ((float)i + phase) / 3;
        draw_sprite(on->scene, CHEVRON_SPRITE, box.x + box.width / 2,
                    box.y + box.height - 8 - 80 * risen, PIXEL)
            ->color = rp_fade(color, 5 * risen * (1 - risen));
    }
}

static void draw_floor_sign(rp_scene *scene, float y, int32_t floor) {
    rp_draw_rect(scene, 440, y + 12, 120, 60, 0x140e1aff);
    rp_draw_rect(scene, 444, y + 16, 112, 52, 0xd09a58ff);
    rp_draw_rect(scene, 448, y + 20, 104, 48, 0x8a5530ff);
    draw_number(scene, (rp_vec2){500, y + 43}, floor < 1000 ? PIXEL : 3, RP_ALIGN_CENTER, INK,
                floor);
}

static void draw_platform(const pane *on, int32_t floor) {
    const platform slab = tower_platform(on->world->tower, floor);
    if (slab.kind == NO_PLATFORM || floor == 0) return;
    const climber *self = &on->world->climbers[on->seat];
    const rp_color color = width_color(slab.right - slab.left);
    const rp_rect box = {slab.left, pane_y(on, floor_top(floor)), slab.right - slab.left,
                         platform_thickness(slab)};
    if (slab.kind == BOOST_BLOCK) {
        draw_updraught(on, box, color);
    } else {
        draw_sprite(on->scene, BRACKET_SPRITE, slab.left + 28, box.y + 36, PIXEL);
        draw_sprite(on->scene, BRACKET_SPRITE, slab.right - 28, box.y + 36, PIXEL);
    }
    draw_slab(on->scene, box, color);
    const float flash = 1 - ticks_since(on->view, self->jumped_at) / 14;
    if (floor == self->jump_floor) draw_slab(on->scene, box, rp_fade(0xffffffff, flash));
    if (floor % SECTION_FLOORS == 0) draw_floor_sign(on->scene, box.y, floor);
}

/// Signs that say, below a high ledge, that only the fast jump will do.
static void draw_ledge_signs(const pane *on, int32_t floor) {
    platform ledge = tower_platform(on->world->tower, floor + LEDGE_FLOORS);
    if (ledge.kind != HIGH_LEDGE) return;
    for (int i = 1; i < LEDGE_FLOORS; i++) {
        const float pulse = sinf((float)on->view->tick / 8 - (float)i);
        draw_sprite(on->scene, CHEVRON_SPRITE, (ledge.left + ledge.right) / 2.0F,
                    pane_y(on, floor_top(floor + i)), 1.5F * PIXEL)
            ->color = rp_fade(GOLD, 0.3F + 0.15F * pulse);
    }
}

/// Burns along the bottom once the scroll runs, and glows more as the climber nears it.
static void draw_fire(const pane *on) {
    const climber *self = &on->world->climbers[on->seat];
    if (!self->scrolling) return;
    const float nearness = fminf(fmaxf(1 + pane_y(on, self->body.y) / 450, 0), 1);
    const float band = 22 + 26 * nearness, time = (float)on->view->tick + on->view->blend;
    for (int i = 1; i <= 3; i++) {
        rp_draw_rect(on->scene, 0, -i * band, TOWER_WIDTH, band,
                     rp_fade(0xff5a1eff, 0.32F / (i * i)));
    }
    for (int i = 0; i < EMBERS; i++) {
        const float risen = fmodf(time / 70 + i * 0.382F, 1);
        rp_draw_rect(on->scene, (i + 0.5F) * TOWER_WIDTH / EMBERS + 16 * sinf(time / 14 + i),
                     -risen * 5 * band, PIXEL, PIXEL, rp_fade(GOLD, 2 - 2 * risen));
    }
    const float width = fire_png.width / 2.0F;
    const rp_rect waves = {fmodf(floorf(time / 3), width), 0, width, fire_png.height};
    draw_part(on->scene, &fire_png, waves, 0, -FIRE_SHOWN);
}

void draw_tower(const pane *on) {
    const int32_t lowest = floor_under(on->scroll);
    const int32_t highest = floor_under(on->scroll + RP_FIXED(on->bounds.height)) + 1;
    for (int32_t floor = lowest - LEDGE_FLOORS; floor <= highest; floor++) {
        draw_ledge_signs(on, floor);
    }
    for (int32_t floor = lowest; floor <= highest; floor++) draw_platform(on, floor);
    draw_side_walls(on);
    draw_across(on, &ground_png, pane_y(on, 0) - GRASS_HEIGHT);
    draw_fire(on);
}
