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
    rp_vec2 outline[2 * TRAIL_STEPS];
    float haste = 0;
    for (uint32_t age = 0; age < TRAIL_STEPS; age++) {
        const trail_step step = self->trail[(self->moves + TRAIL_STEPS - 1 - age) % TRAIL_STEPS];
        const float part = age ? 1 : blend, freshness = 1 - (float)age / (TRAIL_STEPS - 1);
        const float length = sqrtf(step.x * step.x + step.y * step.y);
        const float spread = freshness * 18 / fmaxf(length, 24);
        outline[age] = (rp_vec2){at.x + step.y * spread, at.y + step.x * spread};
        outline[2 * TRAIL_STEPS - 1 - age] =
            (rp_vec2){at.x - step.y * spread, at.y - step.x * spread};
        at = (rp_vec2){at.x - step.x * part, at.y + step.y * part};
        haste = fmaxf(haste, freshness * length / 45);
    }
    if (haste > 0.2F) rp_draw_path(scene, outline, RP_COUNT(outline), rp_fade(color, 0.5F * haste));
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

static int pose_of(const climber *self) {
    if (!self->body.standing) return self->body.vy > 0 ? RISING_SPRITE : FALLING_SPRITE;
    if (rp_abs(self->body.vx) < RP_FIXED(1)) return STANDING_SPRITE;
    return RUNNING_SPRITE + (int)(self->moves / 4 % RUN_FRAMES);
}

static void draw_body(rp_scene *scene, const rp_view *view, const climber *self, rp_vec2 at,
                      rp_color color) {
    const float vx = rp_fixed_to_float(self->body.vx), vy = rp_fixed_to_float(self->body.vy);
    const float squash = fmaxf(1 - ticks_since(view, self->landed_at) / SQUASH_TICKS, 0) * 0.3F;
    const float stretch = 1 + fminf(fabsf(vy) / 200, 0.25F) - squash;
    const float spun = ticks_since(view, self->jumped_at) / SPIN_TICKS;
    const bool spinning = self->jump_events & JUMPED_FAST && self->combo && spun < 1;

    rp_element *pose = rp_begin_group(scene, at.x, at.y + squash * BODY_HEIGHT / 2);
    pose->scale = (rp_vec2){(vx < 0 ? -1 : 1) / stretch, stretch};
    pose->rotation = spinning ? copysignf(TURN * spun * (2 - spun), vx) : 0;
    if (self->body.standing && rp_abs(self->body.vx) > FAST_JUMP_NEEDS) {
        rp_draw_circle(scene, 0, 0, BODY_HEIGHT, rp_fade(GOLD, 0.25F));
    }
    const bool eyes_shut = self->body.fumble || self->ready_left || view->tick % 200 > 193;
    draw_sprite(scene, pose_of(self), 0, -PIXEL / 2.0F, PIXEL)->color = color;
    draw_sprite(scene, eyes_shut ? BLINKING_SPRITE : FACE_SPRITE, 0, -PIXEL / 2.0F, PIXEL);
    rp_end_group(scene);
}

/// Points at a rival who is above or below the pane.
static void draw_pointer(const pane *on, float x, bool above, rp_color color) {
    float tip = above ? on->bounds.y + 6 : -40, base = tip + (above ? 22 : -22);
    const rp_vec2 points[] = {{x, tip}, {x + 16, base}, {x - 16, base}};
    rp_draw_path(on->scene, points, RP_COUNT(points), color);
}

static rp_vec2 middle_of(const pane *on, const rp_view *view, const climber *self) {
    return (rp_vec2){rp_fixed_to_float(rp_smooth(view, &self->body.x, TELEPORT)),
                     pane_y(on, rp_smooth(view, &self->body.y, TELEPORT)) - BODY_HEIGHT / 2.0F};
}

static bool is_in_sight(const pane *on, rp_vec2 at) {
    return at.y >= on->bounds.y - BODY_HEIGHT && at.y <= BODY_HEIGHT;
}

void draw_climber(const pane *on, const rp_view *view, int seat) {
    const heights *world = view->state;
    const climber *self = &world->climbers[seat];
    const rp_color color = seat_color(seat);
    const rp_vec2 at = middle_of(on, view, self);
    if (self->out_at) {
        draw_burst(on->scene, at, ticks_since(view, self->out_at), color);
    } else if (!is_in_sight(on, at)) {
        draw_pointer(on, at.x, at.y < 0, color);
    } else {
        draw_jump_ring(on, self, ticks_since(view, self->jumped_at), color);
        if (!self->ready_left) draw_trail(on->scene, self, at, view->blend, color);
        draw_body(on->scene, view, self, at, color);
    }
}

void draw_names(const pane *on, const rp_view *view, unsigned seats) {
    const heights *world = view->state;
    const float size = on->text_size;
    rp_labels labels = {0};
    for (int seat = 0; seat < world->climber_count; seat++) {
        const climber *self = &world->climbers[seat];
        rp_vec2 at = middle_of(on, view, self);
        if (!(seats >> seat & 1) || self->out_at || !is_in_sight(on, at)) continue;
        const char *name = view->names[seat];
        const float half_width = rp_text_ems(name) * size / 2;
        at.x = fmaxf(fminf(at.x, TOWER_WIDTH - half_width), half_width);
        at = rp_place_label(&labels, (rp_vec2){at.x, at.y - BODY_HEIGHT / 2.0F - size}, size, name);
        rp_draw_text(on->scene, at.x, at.y, size, seat_color(seat), "%s", name)->align =
            RP_ALIGN_CENTER;
    }
}
