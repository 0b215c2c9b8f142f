#include "shove.h"

#include <math.h>

enum { UNIT = 30, BAR = 48 }; // Of the picture: a metre, and the height of the scores.

static const rp_color seat_colors[MAX_SEATS] = {0xff6b5aff, 0x5ab4ffff, 0x6fdc8cff, 0xc792ffff};
static const rp_color dark = 0x11141bff, steel = 0xc9d1dcff, hazard = 0xf2c230ff;

/// Begins a group in the body's own metres.
static rp_element *begin_body(rp_scene *scene, const rp_view *view, const pose *at) {
    float x = rp_smooth_float(view, &at->x, 2), y = rp_smooth_float(view, &at->y, 2);
    rp_element *group = rp_begin_group(scene, x * UNIT, y * UNIT);
    group->rotation = rp_smooth_float(view, &at->angle, 1);
    group->scale = (rp_vec2){UNIT, UNIT};
    return group;
}

static rp_element *draw_box(rp_scene *scene, box shape, rp_color color) {
    return rp_draw_rect(scene, shape.x - shape.width / 2, shape.y - shape.height / 2, shape.width,
                        shape.height, color);
}

static void draw_floor(rp_scene *scene, const yard *game) {
    rp_draw_rect(scene, 0, 0, WIDTH * UNIT, HEIGHT * UNIT, 0x2b313dff);
    for (int y = 0; y < HEIGHT; y += 4) {
        for (int x = y % 8; x < WIDTH; x += 8) {
            rp_draw_rect(scene, (float)x * UNIT, (float)y * UNIT, 4 * UNIT, 4 * UNIT, 0x2f3643ff);
        }
    }
    rp_draw_circle(scene, WIDTH * UNIT * 0.5F, HEIGHT * UNIT * 0.5F, 3.7F * UNIT, 0x00000028);
    for (int seat = 0; seat < game->seat_count; seat++) {
        float x = pits[seat].x * UNIT, y = pits[seat].y * UNIT;
        float flash = 1 - (float)game->dozers[seat].since_score / 20;
        rp_draw_circle(scene, x, y, PIT_RADIUS * UNIT + 6, seat_colors[seat]);
        rp_draw_circle(scene, x, y, PIT_RADIUS * UNIT, dark);
        rp_draw_circle(scene, x, y, PIT_RADIUS * UNIT,
                       rp_fade(seat_colors[seat], fmaxf(0.15F, flash)));
        rp_draw_circle(scene, x, y, PIT_RADIUS * UNIT - 24, rp_fade(dark, 0.7F));
    }
}

static void draw_crate(rp_scene *scene, const rp_view *view, const crate *self) {
    const bool gold = self->worth > 1;
    const rp_color frame = gold ? 0xffe27aff : 0xc8945aff, planks = gold ? 0xd9a514ff : 0x8f6236ff;
    const float inner = self->size - 0.22F, corner = inner / 2;
    const float falling = view->tick > 15 ? fmaxf(0, 1 - (float)self->age / 15) : 0;
    rp_element *group = begin_body(scene, view, &self->at);
    group->scale.x = group->scale.y = UNIT * (1 + falling);
    group->color = rp_fade(0xffffffff, 1 - falling);
    draw_box(scene, (box){0, 0, self->size, self->size}, frame)->radius = 0.08F;
    draw_box(scene, (box){0, 0, inner, inner}, planks);
    rp_draw_line(scene, -corner, -corner, corner, corner, 0.11F, frame);
    if (gold) rp_draw_line(scene, -corner, corner, corner, -corner, 0.11F, frame);
    rp_end_group(scene);
}

static void draw_sweeper(rp_scene *scene, const rp_view *view, const pose *at) {
    begin_body(scene, view, at);
    for (int i = 0; i < RP_COUNT(sweeper_arms); i++) draw_box(scene, sweeper_arms[i], hazard);
    for (int along = -3; along <= 3; along++) {
        draw_box(scene, (box){(float)along, 0, 0.4F, 0.4F}, dark);
        draw_box(scene, (box){0, (float)along, 0.4F, 0.4F}, dark);
    }
    rp_draw_circle(scene, 0, 0, 0.55F, steel);
    rp_draw_circle(scene, 0, 0, 0.2F, dark);
    rp_end_group(scene);
}

static void draw_dozer(rp_scene *scene, const rp_view *view, const dozer *self, rp_color color) {
    begin_body(scene, view, &self->at);
    if (self->since_boost < BOOST_TICKS) {
        float tip = -2.4F + 0.4F * sinf((float)view->tick * 2);
        const rp_vec2 flame[] = {{-0.9F, -0.4F}, {tip, 0}, {-0.9F, 0.4F}};
        rp_draw_path(scene, flame, RP_COUNT(flame), 0xffa63dff);
    }
    for (int side = -1; side <= 1; side += 2) {
        draw_box(scene, (box){0, 0.62F * (float)side, 1.9F, 0.42F}, dark)->radius = 0.15F;
        draw_box(scene, (box){0.8F, 0.3F * (float)side, 0.5F, 0.14F}, steel);
    }
    draw_box(scene, (box){-0.05F, 0, 1.6F, 1}, color)->radius = 0.2F;
    draw_box(scene, (box){0.15F, 0, 0.55F, 0.7F}, rp_fade(dark, 0.6F))->radius = 0.12F;
    bool charged = self->since_boost >= BOOST_RECHARGE_TICKS;
    rp_draw_circle(scene, -0.5F, 0, 0.17F, charged ? 0xffffffff : rp_fade(dark, 0.6F));
    for (int i = 1; i < RP_COUNT(dozer_parts); i++) draw_box(scene, dozer_parts[i], steel);
    rp_end_group(scene);
}

static void draw_scores(rp_scene *scene, const rp_view *view, const yard *game) {
    static const float places[MAX_SEATS] = {0.11F, 0.89F, 0.67F, 0.33F};
    rp_draw_rect(scene, 0, 0, WIDTH * UNIT, BAR, dark);
    int seconds = (game->ticks_left + TICK_RATE - 1) / TICK_RATE;
    rp_draw_text(scene, WIDTH * UNIT * 0.5F, BAR * 0.5F, 26, 0xffffffff, "%d:%02d", seconds / 60,
                 seconds % 60)
        ->align = RP_ALIGN_CENTER;
    for (int seat = 0; seat < game->seat_count; seat++) {
        rp_draw_text(scene, WIDTH * UNIT * places[seat], BAR * 0.5F, 18, seat_colors[seat],
                     "%s  %d", view->names[seat], game->dozers[seat].score)
            ->align = RP_ALIGN_CENTER;
    }
}

void draw_yard(const void *state, const rp_view *view, rp_scene *scene) {
    const yard *game = state;
    if (view->ghost_under) return; // There are no ghosts to race.
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, WIDTH * UNIT,
                    HEIGHT * UNIT + BAR);
    rp_begin_group(scene, 0, BAR);
    draw_floor(scene, game);
    draw_sweeper(scene, view, &game->sweeper);
    for (int i = 0; i < game->crate_count; i++) draw_crate(scene, view, &game->crates[i]);
    for (int seat = 0; seat < game->seat_count; seat++) {
        draw_dozer(scene, view, &game->dozers[seat], seat_colors[seat]);
    }
    rp_end_group(scene);
    draw_scores(scene, view, game);
    rp_end_group(scene);
}
