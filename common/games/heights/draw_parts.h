// What the drawing files share. A pane shows one climber's stretch of the tower, in tower units.
#pragma once

#include "heights.h"

#define NIGHT 0x0a0c12ffU
#define INK 0xf2f4f8ffU
#define DIM_INK 0x8a93a8ffU
#define DANGER 0xff3b55ffU
#define GOLD 0xffd75effU

typedef struct pane {
    const heights *world;
    const rp_view *view;
    rp_scene *scene;
    int seat;
    rp_rect bounds;  ///< The tower spans 0 to TOWER_WIDTH, and the scroll's edge is at y = 0.
    rp_fixed scroll; ///< As smoothed for this frame.
    float text_size; ///< Of small print: larger in a small pane, so that it can be read.
} pane;

static inline float pane_y(const pane *on, rp_fixed height) {
    return rp_fixed_to_float(on->scroll - height);
}

/// The ticks from one of a climber's `_at` moments to this frame: very many if it never came.
static inline float ticks_since(const rp_view *view, uint32_t moment) {
    const heights *world = view->state;
    return moment ? (float)(world->ticks - moment) + view->blend : 1e9F;
}

rp_color seat_color(int seat);

void draw_tower(const pane *on);

/// `view` is the pane's own, or a ghost's.
void draw_climber(const pane *on, const rp_view *view, int seat);

/// `alone` if no other pane shares the screen.
void draw_hud(const pane *on, bool alone);
