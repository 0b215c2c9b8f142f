// Lays out a panel for each board: its score above it, and a hint or the figures below.
#include "draw_parts.h"

#include <math.h>

enum {
    MARGIN = 30,
    HEADER = 140,
    FOOTER = 100,
    PANEL_WIDTH = BOARD_SIZE + 2 * MARGIN,
    PANEL_HEIGHT = HEADER + BOARD_SIZE + FOOTER,
    MIDDLE = BOARD_SIZE / 2,
    HINT_MOVES = 3,
    HURRY_SECONDS = 10,
};

/// Two boards go side by side, or in a tall view one above the other, the followed one larger.
static rp_rect panel_area(const rp_view *view, int seat) {
    const lines *world = view->state;
    const float width = view->width, height = view->height;
    if (world->board_count == 1) return (rp_rect){0, 0, width, height};
    if (width > 0.8F * height) {
        float each = fminf(width / 2, 1.1F * height * PANEL_WIDTH / PANEL_HEIGHT);
        return (rp_rect){width / 2 + (seat - 1) * each, 0, each, height};
    }
    if (view->follow == RP_FOLLOW_ALL) return (rp_rect){0, seat * height / 2, width, height / 2};
    float own = fmaxf(fminf(width * PANEL_HEIGHT / PANEL_WIDTH, 0.75F * height), height / 2);
    return seat == view->follow ? (rp_rect){0, height - own, width, own}
                                : (rp_rect){0, 0, width, height - own};
}

/// Begins two groups, and puts (0, 0) at the board's top left.
static void begin_panel(const rp_view *view, rp_scene *scene, int seat) {
    rp_begin_fitted(scene, panel_area(view, seat), PANEL_WIDTH, PANEL_HEIGHT);
    rp_begin_group(scene, MARGIN, HEADER);
}

static void draw_centred(rp_scene *scene, float y, float size, rp_color color, const char *text) {
    rp_draw_text(scene, MIDDLE, y, size, color, "%s", text)->align = RP_ALIGN_CENTER;
}

static void draw_time_left(rp_scene *scene, const lines *world) {
    uint32_t played = world->decided_at ? world->decided_at : world->ticks;
    uint32_t seconds = (world->time_limit - played + TICK_RATE - 1) / TICK_RATE;
    rp_draw_text(scene, MIDDLE, -56, 52, seconds <= HURRY_SECONDS ? DANGER : DIM_INK, "%u:%02u",
                 seconds / 60, seconds % 60)
        ->align = RP_ALIGN_CENTER;
}

static void draw_header(const rp_view *view, rp_scene *scene, int seat) {
    const lines *world = view->state;
    const position *now = &world->boards[seat].position;
    const bool own = view->role == RP_ROLE_PLAYER && view->follow == seat && world->board_count > 1;
    rp_draw_text(scene, 4, -112, 30, own ? GOLD : DIM_INK, "%s%s", view->names[seat],
                 own ? " (you)" : "");
    rp_draw_text(scene, 2, -56, 72, INK, "%d", now->tally.score);
    if (world->time_limit) draw_time_left(scene, world);
    if (!now->intentions[0].color) return;
    rp_draw_text(scene, BOARD_SIZE - 4, -112, 30, DIM_INK, "Next")->align = RP_ALIGN_RIGHT;
    for (int i = 0; i < INTENTIONS; i++) {
        draw_ball(scene, (rp_vec2){BOARD_SIZE - 34 - 70.0F * i, -56}, 0.8F,
                  now->intentions[i].color);
    }
}

static void draw_footer(const rp_view *view, rp_scene *scene, int seat) {
    const board *self = &((const lines *)view->state)->boards[seat];
    const tally *figures = &self->position.tally;
    if (rp_plays_here(view, seat) && figures->moves < HINT_MOVES) {
        const rp_keys *keys = view->keys[seat];
        draw_centred(scene, BOARD_SIZE + 38, 30, INK,
                     "Pick a ball, then a cell. Five in a line vanish.");
        rp_draw_text(scene, MIDDLE, BOARD_SIZE + 77, 28, DIM_INK,
                     "Click or tap, or %s %s %s %s and %s. %s undoes.", keys->names[LEFT],
                     keys->names[RIGHT], keys->names[UP], keys->names[DOWN], keys->names[SELECT],
                     keys->names[UNDO])
            ->align = RP_ALIGN_CENTER;
        return;
    }
    rp_draw_text(scene, MIDDLE, BOARD_SIZE + 52, 30, DIM_INK,
                 "Moves %d   ·   Free cells %d   ·   Undos %d", figures->moves,
                 CELLS - count_balls(&self->position), (int)self->undos)
        ->align = RP_ALIGN_CENTER;
}

static void draw_verdict(const rp_view *view, rp_scene *scene, int seat) {
    const lines *world = view->state;
    const board *self = &world->boards[seat];
    const bool full = board_is_full(self), judged = world->decided_at && world->board_count > 1;
    const bool first = judged && place_of(world, seat) == 1;
    const float age = ticks_since(view, full ? self->position.last_turn.at : world->decided_at);
    if (!full && !judged) return;
    const char *title = full ? "Board full" : "Time is up";
    if (first) title = place_of(world, 1 - seat) == 1 ? "Draw" : "Winner";
    rp_begin_group(scene, 0, 0)->color = rp_fade(0xffffffff, progress(age, VANISH_TICKS, 20));
    rp_draw_rect(scene, 0, 0, BOARD_SIZE, BOARD_SIZE, rp_fade(BACKDROP, 0.45F));
    rp_draw_rect(scene, 130, MIDDLE - 120, BOARD_SIZE - 260, 240, rp_fade(BACKDROP, 0.95F))
        ->radius = 30;
    draw_centred(scene, MIDDLE - 36, 88, first ? GOLD : INK, title);
    rp_draw_text(scene, MIDDLE, MIDDLE + 58, 42, DIM_INK, "%d points", self->position.tally.score)
        ->align = RP_ALIGN_CENTER;
    rp_end_group(scene);
}

/// A ghost plays a board of its own, so all that there is to race is its score.
static void draw_ghost(const rp_view *view, rp_scene *scene) {
    const lines *world = view->state;
    const board *ghost = &world->boards[rp_max(view->follow, 0)];
    begin_panel(view->ghost_under, scene, (int)rp_max(view->ghost_under->follow, 0));
    rp_draw_text(scene, 210, -48, 34, INK, "vs %d", ghost->position.tally.score);
    rp_end_group(scene);
    rp_end_group(scene);
}

void lines_draw(const void *state, const rp_view *view, rp_scene *scene) {
    const lines *world = state;
    if (view->ghost_under) {
        draw_ghost(view, scene);
        return;
    }
    rp_draw_rect(scene, 0, 0, view->width, view->height, BACKDROP);
    for (int seat = 0; seat < world->board_count; seat++) {
        begin_panel(view, scene, seat);
        draw_header(view, scene, seat);
        draw_footer(view, scene, seat);
        draw_board(view, scene, &world->boards[seat]);
        draw_verdict(view, scene, seat);
        if (seat == rp_max(view->follow, 0)) rp_pointer_area(scene, 0, 0, BOARD_SIZE, BOARD_SIZE);
        rp_end_group(scene);
        rp_end_group(scene);
    }
}
