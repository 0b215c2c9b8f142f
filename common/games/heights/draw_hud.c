#include "draw_parts.h"

#include <math.h>

enum { MIDDLE = TOWER_WIDTH / 2, MARGIN = 28, WARNING_TICKS = 10 * TICK_RATE, CHEER_TICKS = 70 };

static void draw_centred(const pane *on, float y, float size, rp_color color, const char *text) {
    rp_draw_text(on->scene, MIDDLE, y, size, color, "%s", text)->align = RP_ALIGN_CENTER;
}

static void draw_notice(const pane *on, float y, rp_color color, const char *title,
                        const char *detail) {
    rp_draw_rect(on->scene, 0, y - 80, TOWER_WIDTH, 190, rp_fade(NIGHT, 0.85F));
    draw_centred(on, y - 14, 76, color, title);
    draw_centred(on, y + 64, 1.25F * on->text_size, INK, detail);
}

/// Returns where the next thing may begin.
static float draw_key(const pane *on, float x, float y, int control) {
    const char *label = rp_key_name(on->view, on->seat, control);
    if (!label[0]) return x;
    const float size = 28, width = fmaxf(56, (rp_text_ems(label) + 1) * size);
    rp_draw_rect(on->scene, x, y - 24, width, 56, 0x757064ff)->radius = 10;
    rp_draw_rect(on->scene, x, y - 28, width, 52, INK)->radius = 10;
    rp_draw_text(on->scene, x + width / 2, y - 2, size, NIGHT, "%s", label)->align =
        RP_ALIGN_CENTER;
    return x + width + 8;
}

/// Written on the ground, so it hides nothing and scrolls away with it.
static void draw_hint(const pane *on) {
    if (on->scroll > 0) return;
    const float y = pane_y(on, 0) + 66;
    const float run = draw_key(on, draw_key(on, 220, y, LEFT), y, RIGHT);
    rp_draw_text(on->scene, run + 8, y, 30, INK, "Run");
    const float jump = draw_key(on, fmaxf(550, run + 120), y, JUMP);
    rp_draw_text(on->scene, jump + 8, y, 30, INK, "Jump");
    draw_centred(on, y + 58, 28, INK, "Run fast to jump high.");
    draw_centred(on, y + 96, 28, INK, "Jump again as you rise through a platform.");
}

static bool ranks_above(const heights *world, int seat, int rival) {
    int32_t lead = world->climbers[seat].best_floor - world->climbers[rival].best_floor;
    return lead > 0 || (lead == 0 && seat < rival);
}

/// Beside the tower if there is room, or else over it.
static void draw_standings(const pane *on) {
    const heights *world = on->world;
    const float size = on->text_size, width = 10.5F * size;
    const float left = fminf(on->bounds.x + on->bounds.width - width - MARGIN, TOWER_WIDTH + 110);
    rp_begin_clip(on->scene, left, on->bounds.y + MARGIN, width, 1.6F * size * MAX_CLIMBERS);
    for (int seat = 0; seat < world->climber_count; seat++) {
        const climber *self = &world->climbers[seat];
        int row = 0;
        for (int rival = 0; rival < world->climber_count; rival++) {
            row += ranks_above(world, rival, seat);
        }
        const float y = (row + 0.5F) * 1.6F * size;
        const rp_color color = self->out_at ? DIM_INK : seat_color(seat);
        rp_color plate = seat == on->seat ? 0x4a463ef0 : rp_fade(NIGHT, 0.8F);
        rp_draw_rect(on->scene, 0, y - 0.72F * size, width, 1.44F * size, plate)->radius = 8;
        rp_draw_text(on->scene, 3 * size, y, size, color, "%d", self->best_floor)->align =
            RP_ALIGN_RIGHT;
        rp_draw_text(on->scene, 3.7F * size, y, size, color, "%s", on->view->names[seat]);
    }
    rp_end_group(on->scene);
}

static void draw_score(const pane *on, const climber *self) {
    const float size = on->text_size, top = on->bounds.y + MARGIN;
    const float left = fmaxf(on->bounds.x + MARGIN, -350);
    const char *name = on->world->climber_count > 1 ? on->view->names[on->seat] : "Floor";
    rp_draw_text(on->scene, left + 2, top + size / 2 + 2, size, NIGHT, "%s", name);
    rp_draw_text(on->scene, left, top + size / 2, size, seat_color(on->seat), "%s", name);
    draw_number(on->scene, (rp_vec2){left, top + size + 58}, 10, RP_ALIGN_LEFT, 0xffffffff,
                self->best_floor);
    if (self->combo < 2) return;
    const float pixel = 6 + 2 * fmaxf(1 - ticks_since(on->view, self->jumped_at) / 10, 0);
    const float y = top + size + 150;
    draw_sprite(on->scene, TIMES_SPRITE, left + 4 * pixel, y, pixel)->color = GOLD;
    draw_number(on->scene, (rp_vec2){left + 8 * pixel, y}, pixel, RP_ALIGN_LEFT, GOLD, self->combo);
}

static void draw_news(const pane *on, const climber *self) {
    const int32_t patience = PATIENCE_TICKS - (int32_t)on->world->ticks;
    const float cheer = ticks_since(on->view, self->milestone_at) / CHEER_TICKS;
    char detail[64];
    if (self->out_at) {
        float dusk = fminf(ticks_since(on->view, self->out_at) / FAREWELL_TICKS, 1);
        rp_draw_rect(on->scene, 0, on->bounds.y, TOWER_WIDTH, on->bounds.height,
                     rp_fade(NIGHT, 0.6F * dusk));
        snprintf(detail, sizeof detail, "Floor %d · best combo ×%d", self->best_floor,
                 self->best_combo);
        draw_notice(on, -520, DANGER, "Out", detail);
    } else if (self->ready_left == READY_TICKS) {
        snprintf(detail, sizeof detail, "Waiting %d s more", self->wait_left / TICK_RATE + 1);
        draw_notice(on, -300, DIM_INK, "Away", detail);
    } else if (self->ready_left) {
        draw_notice(on, -300, GOLD, "Ready?", "Press a key to go on");
    } else if (!self->scrolling && patience < WARNING_TICKS) {
        snprintf(detail, sizeof detail, "The tower scrolls in %d s", patience / TICK_RATE + 1);
        draw_notice(on, -400, GOLD, "Climb!", detail);
    } else if (cheer < 1) {
        draw_number(on->scene, (rp_vec2){MIDDLE, -420 - 60 * cheer}, 16, RP_ALIGN_CENTER,
                    rp_fade(GOLD, 2 - 2 * cheer),
                    self->best_floor / MILESTONE_FLOORS * MILESTONE_FLOORS);
    }
}

void draw_hud(const pane *on, bool alone) {
    const climber *self = &on->world->climbers[on->seat];
    const bool playing = on->view->role == RP_ROLE_PLAYER;
    const bool looking_on = alone && on->view->follow >= 0 && on->view->follow != on->seat;
    if (rp_plays_here(on->view, on->seat)) draw_hint(on);
    draw_news(on, self);
    draw_score(on, self);
    if (alone && on->world->climber_count > 1) draw_standings(on);
    if (playing && looking_on && !self->out_at) {
        draw_centred(on, -70, 1.25F * on->text_size, INK, "You are out. Watching the rest.");
    }
}
