#include "draw_parts.h"

#include <math.h>

#define INTENTION_SIZE 0.42F

enum { SHAKE_TICKS = 16, BOUNCE_TICKS = 30, REWIND_TICKS = 14, POINTS_TICKS = 55, SPARKS = 6 };

static rp_vec2 centre_of(int cell) {
    const rp_cell place = {cell % SIDE, cell / SIDE};
    return (rp_vec2){(place.x + 0.5F) * CELL_SIZE, (place.y + 0.5F) * CELL_SIZE};
}

static rp_element *draw_tile(rp_scene *scene, int cell, rp_color color) {
    const rp_vec2 at = centre_of(cell);
    const float side = CELL_SIZE - 6;
    rp_element *tile = rp_draw_rect(scene, at.x - side / 2, at.y - side / 2, side, side, color);
    tile->radius = 14;
    return tile;
}

static void draw_cursor(const rp_view *view, rp_scene *scene, const board *self) {
    uint16_t route[CELLS];
    rp_vec2 points[CELLS];
    const int length = board_trace(self, route);
    const bool cut_off =
        self->selected != NOWHERE && !length && !self->position.balls[self->cursor.cell];
    if (!self->cursor.shown || ((const lines *)view->state)->decided_at) return;
    draw_tile(scene, self->cursor.cell, cut_off ? DANGER : INK)->stroke = 5;
    if (length < 2) return;
    for (int i = 0; i < length; i++) points[i] = centre_of(route[i]);
    rp_color color = ball_color(self->position.balls[self->selected]);
    rp_draw_path(scene, points, length, rp_fade(color, 0.35F))->stroke = 8;
}

static void draw_selected(const rp_view *view, rp_scene *scene, const board *self) {
    const int color = self->position.balls[self->selected];
    const float hop = fmodf(ticks_since(view, self->clock.selected) / BOUNCE_TICKS, 1);
    const float shaken = progress(ticks_since(view, self->clock.refused), 0, SHAKE_TICKS);
    rp_vec2 at = centre_of(self->selected);
    draw_tile(scene, self->selected, rp_fade(ball_color(color), 0.3F));
    at.x += 10 * (1 - shaken) * sinf(shaken * 20);
    at.y += 4 - 56 * hop * (1 - hop);
    draw_ball(scene, at, 1, color);
}

/// How far the ball on `cell` has grown, `age` ticks into the last turn.
static float ball_size(const turn *last, int cell, float age) {
    for (int i = 0; i < last->grown_count; i++) {
        if (last->grown[i].cell != cell) continue;
        float grown = progress(age, grow_delay(last), GROW_TICKS);
        return INTENTION_SIZE + (1 - INTENTION_SIZE) * grown + 0.7F * grown * (1 - grown);
    }
    return cell == last->to && age < grow_delay(last) ? 0 : 1;
}

static void draw_cells(const rp_view *view, rp_scene *scene, const board *self, float age) {
    const position *now = &self->position;
    const turn *last = &now->last_turn;
    const float intended = last->grown_count ? progress(age, vanish_delay(last), GROW_TICKS) : 1;
    cell_kind kinds[CELLS];
    board_describe(self, kinds);
    for (int cell = 0; cell < CELLS; cell++) {
        const rp_vec2 at = centre_of(cell);
        switch (kinds[cell]) {
        case CELL_EMPTY: break;
        case CELL_BALL: draw_ball(scene, at, ball_size(last, cell, age), now->balls[cell]); break;
        case CELL_SELECTED: draw_selected(view, scene, self); break;
        case CELL_INTENTION:
            draw_ball(scene, at, INTENTION_SIZE * intended, intention_at(now, cell));
            break;
        case CELL_TRACE:
            rp_draw_circle(scene, at.x, at.y, 9, ball_color(now->balls[self->selected]));
            break;
        }
    }
}

static void draw_rolling(rp_scene *scene, const position *before, const turn *last, float age) {
    uint16_t route[CELLS];
    if (age >= grow_delay(last) || !find_route(before, last->from, last->to, route)) return;
    const float part = progress(age, 0, grow_delay(last));
    const float along = last->steps * part * part * (3 - 2 * part);
    const int step = (int)rp_min((int)along, last->steps - 1);
    const rp_vec2 from = centre_of(route[step]), to = centre_of(route[step + 1]);
    const rp_vec2 at = {from.x + (to.x - from.x) * (along - step),
                        from.y + (to.y - from.y) * (along - step)};
    draw_ball(scene, at, 1, before->balls[last->from]);
}

static void draw_vanishing(rp_scene *scene, piece ball, const turn *last, float age) {
    const float gone = progress(age, vanish_delay(last), VANISH_TICKS);
    const rp_vec2 at = centre_of(ball.cell);
    if (gone >= 1) return;
    if (gone > 0) {
        const rp_color glow = rp_fade(ball_color(ball.color), 1 - gone);
        draw_tile(scene, ball.cell, rp_fade(glow, 0.5F));
        for (int i = 0; i < SPARKS; i++) {
            float angle = (float)ball.cell + i * 6.2832F / SPARKS, reach = 30 + 50 * sqrtf(gone);
            rp_draw_circle(scene, at.x + reach * cosf(angle), at.y + reach * sinf(angle), 6, glow);
        }
    }
    draw_ball(scene, at, ball_size(last, ball.cell, age) * (1 + 1.6F * gone - 4 * gone * gone),
              ball.color);
}

/// Shows what the last turn moved and cleared, by comparing the position with the one before it.
static void draw_last_turn(rp_scene *scene, const board *self, float age) {
    const turn *last = &self->position.last_turn;
    position played = self->position;
    if (age >= vanish_delay(last) + POINTS_TICKS || !rp_undo_peek(&self->history, &played)) return;
    draw_rolling(scene, &played, last, age);
    if (!last->cleared) return;

    played.balls[last->to] = played.balls[last->from];
    played.balls[last->from] = 0;
    for (int i = 0; i < last->grown_count; i++) {
        played.balls[last->grown[i].cell] = last->grown[i].color;
    }
    rp_vec2 middle = {0};
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (!played.balls[cell] || self->position.balls[cell]) continue;
        draw_vanishing(scene, (piece){(uint8_t)cell, played.balls[cell]}, last, age);
        count++;
        middle.x += (centre_of(cell).x - middle.x) / count;
        middle.y += (centre_of(cell).y - middle.y) / count;
    }
    const float risen = progress(age, vanish_delay(last), POINTS_TICKS);
    if (risen <= 0) return;
    rp_begin_group(scene, middle.x, middle.y - 40 * risen)->color =
        rp_fade(0xffffffff, 3 - 3 * risen);
    rp_draw_rect(scene, -75, -40, 150, 80, rp_fade(BACKDROP, 0.85F))->radius = 40;
    rp_draw_text(scene, 0, 0, 54, GOLD, "+%d", last->points)->align = RP_ALIGN_CENTER;
    rp_end_group(scene);
}

void draw_board(const rp_view *view, rp_scene *scene, const board *self) {
    const uint32_t turn_at = self->position.last_turn.at;
    // The turn that an undo goes back to has been shown already.
    const float age = ticks_since(view, self->clock.undone > turn_at ? 0 : turn_at);
    const float rewound = progress(ticks_since(view, self->clock.undone), 0, REWIND_TICKS);
    rp_draw_rect(scene, -12, -12, BOARD_SIZE + 24, BOARD_SIZE + 24, 0x0d0c0bff)->radius = 26;
    for (int cell = 0; cell < CELLS; cell++) {
        draw_tile(scene, cell, cell % 2 ? 0x262420ff : 0x2d2a26ff);
    }
    draw_cursor(view, scene, self);
    draw_cells(view, scene, self, age);
    draw_last_turn(scene, self, age);
    if (rewound < 1) {
        rp_draw_rect(scene, 0, 0, BOARD_SIZE, BOARD_SIZE, rp_fade(0xece8df30, 1 - rewound))
            ->radius = 16;
    }
}
