#include "draw_parts.h"

#include <math.h>

#define TURN 6.2831853F
#define TELEPORT RP_FIXED(VIEW_HEIGHT)

enum { SPIN_TICKS = 26, RING_TICKS = 18, SQUASH_TICKS = 9, SPARKS = 14 };

rp_color seat_color(int seat) {
    static const rp_color colors[MAX_CLIMBERS] = {0xfff1d6ff, 0xff7eb6ff, 0x6ee7ffff, 0xffb03bff,
                                                  0xb895ffff, 0xb4f461ff, 0xff6b5aff, 0x7d9dffff};
    return colors[seat];
}

/// A ribbon back along the latest moves, so its length follows the speed.
static void draw_trail(rp_scene *scene, const climber *self, rp_vec2 at, float blend,
                       rp_color color) {
    for (uint32_t age = 0; age < TRAIL_STEPS; age++) {
        trail_step step = self->trail[(self->moves + TRAIL_STEPS - 1 - age) % TRAIL_STEPS];
        float part = age ? 1 : blend, freshness = 1 - (float)age / TRAIL_STEPS;
        float haste = fminf(sqrtf(step.x * step.x + step.y * step.y) / 45, 1);
        rp_vec2 from = {at.x - step.x * part, at.y + step.y * part};
        if (haste > 0.1F) {
            rp_draw_line(scene, at.x, at.y, from.x, from.y, (14 + 26 * haste) * freshness,
                         rp_fade(color, (0.1F + 0.45F * haste) * freshness));
        }
        at = from;
    }
}

static void draw_jump_ring(const pane *on, const climber *self, float age, rp_color color) {
    if (age >= RING_TICKS) return;
    float grown = sqrtf(age / RING_TICKS), width = self->jump_events & JUMPED_FAST ? 240 : 110;
    rp_draw_ellipse(on->scene, self->jump_x, pane_y(on, floor_top(self->jump_floor)), width * grown,
                    width * grown / 4, rp_fade(color, 1 - age / RING_TICKS))
        ->stroke = 5;
}

static void draw_burst(rp_scene *scene, rp_vec2 at, float age, rp_color color) {
    if (age >= FAREWELL_TICKS) return;
    for (int i = 0; i < SPARKS; i++) {
        float across = (float)i - SPARKS / 2.0F, up = 12 + (float)(i * 5 % 7) * 2.2F;
        rp_element *spark = rp_draw_rect(scene, at.x + across * age, at.y - (up - 0.4F * age) * age,
                                         16, 16, rp_fade(color, 2 - 2 * age / FAREWELL_TICKS));
        spark->rotation = across * age / 12;
    }
}

static void draw_body(rp_scene *scene, const rp_view *view, const climber *self, rp_vec2 at,
                      rp_color color) {
    const float vx = rp_fixed_to_float(self->body.vx), vy = rp_fixed_to_float(self->body.vy);
    const float squash = fmaxf(1 - ticks_since(view, self->landed_at) / SQUASH_TICKS, 0) * 0.3F;
    const float stretch = 1 + fminf(fabsf(vy) / 200, 0.25F) - squash;
    const float spun = ticks_since(view, self->jumped_at) / SPIN_TICKS;
    const bool spinning = self->jump_events & JUMPED_FAST && self->combo && spun < 1;

    rp_element *pose = rp_begin_group(scene, at.x, at.y + squash * BODY_HEIGHT / 2);
    pose->scale = (rp_vec2){1 / stretch, stretch};
    pose->rotation = spinning ? copysignf(TURN * spun * (2 - spun), vx) : vx / 110;
    if (self->body.standing && rp_abs(self->body.vx) > FAST_JUMP_NEEDS) {
        rp_draw_circle(scene, 0, 0, BODY_HEIGHT, rp_fade(GOLD, 0.25F));
    }
    rp_draw_rect(scene, -BODY_WIDTH / 2.0F, -BODY_HEIGHT / 2.0F, BODY_WIDTH, BODY_HEIGHT, color)
        ->radius = 14;
    const bool eyes_shut = self->body.fumble || self->ready_left || view->tick % 200 > 193;
    for (int side = -1; side <= 1; side += 2) {
        rp_draw_ellipse(scene, side * 9 + vx * 0.4F, -6 - vy * 0.12F, eyes_shut ? 12 : 8,
                        eyes_shut ? 4 : 15, NIGHT);
    }
    rp_end_group(scene);
}

/// Points at a rival who is above or below the pane.
static void draw_pointer(const pane *on, float x, bool above, rp_color color) {
    float tip = above ? on->bounds.y + 6 : -10, base = tip + (above ? 22 : -22);
    const rp_vec2 points[] = {{x, tip}, {x + 16, base}, {x - 16, base}};
    rp_draw_path(on->scene, points, RP_COUNT(points), color);
}

void draw_climber(const pane *on, const rp_view *view, int seat) {
    const heights *world = view->state;
    const climber *self = &world->climbers[seat];
    const rp_color color = seat_color(seat);
    const rp_vec2 at = {rp_fixed_to_float(rp_smooth(view, &self->body.x, TELEPORT)),
                        pane_y(on, rp_smooth(view, &self->body.y, TELEPORT)) - BODY_HEIGHT / 2.0F};
    if (self->out_at) {
        draw_burst(on->scene, at, ticks_since(view, self->out_at), color);
        return;
    }
    if (at.y < on->bounds.y - BODY_HEIGHT || at.y > BODY_HEIGHT) {
        draw_pointer(on, at.x, at.y < 0, color);
        return;
    }
    draw_jump_ring(on, self, ticks_since(view, self->jumped_at), color);
    if (!self->ready_left) draw_trail(on->scene, self, at, view->blend, color);
    draw_body(on->scene, view, self, at, color);
    if (view->ghost_under || seat != on->seat) {
        rp_draw_text(on->scene, at.x, at.y - BODY_HEIGHT / 2.0F - on->text_size, on->text_size,
                     color, "%s", view->names[seat])
            ->align = RP_ALIGN_CENTER;
    }
}
