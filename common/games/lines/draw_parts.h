// What the drawing files share. A cell is CELL_SIZE units wide.
#pragma once

#include "lines.h"

#define BACKDROP 0x171614ffU
#define INK 0xece8dfffU
#define DIM_INK 0xaca698ffU
#define DANGER 0xff5268ffU
#define GOLD 0xf2c14effU

enum { CELL_SIZE = 100, BOARD_SIZE = SIDE * CELL_SIZE };

/// The ticks from a moment to this frame: very many if it never came.
static inline float ticks_since(const rp_view *view, uint32_t moment) {
    const lines *world = view->state;
    return moment ? (float)(world->ticks - moment) + view->blend : 1e9F;
}

/// From 0 before `age` reaches `delay` to 1 once `duration` more has passed.
static inline float progress(float age, int delay, int duration) {
    float part = (age - (float)delay) / (float)duration;
    return part < 0 ? 0 : part > 1 ? 1 : part;
}

rp_color ball_color(int color);

/// `size` is 1 for a ball on the board.
void draw_ball(rp_scene *scene, rp_vec2 at, float size, int color);

/// With its top left at (0, 0).
void draw_board(const rp_view *view, rp_scene *scene, const board *self);
