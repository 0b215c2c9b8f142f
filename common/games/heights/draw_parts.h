// What the drawing files share. A pane shows one climber's stretch of the tower, in tower units.
#pragma once

#include "heights.h"
#include "kit/labels.h"

#define NIGHT 0x171614ffU
#define INK 0xece8dfffU
#define DIM_INK 0xaca698ffU
#define DANGER 0xff7d5cffU
#define GOLD 0xf2c14effU

enum {
    PIXEL = 4, ///< Tower units to a pixel of the art.
    SPRITE_SIDE = 16,
    RUN_FRAMES = 4,
    TORCH_FRAMES = 3,
};

/// The frames of art/sprites.png.
enum {
    DIGIT_SPRITE,
    TIMES_SPRITE = DIGIT_SPRITE + 10,
    STANDING_SPRITE,
    RUNNING_SPRITE,
    RISING_SPRITE = RUNNING_SPRITE + RUN_FRAMES,
    FALLING_SPRITE,
    FACE_SPRITE,
    BLINKING_SPRITE,
    TORCH_SPRITE,
    BRACKET_SPRITE = TORCH_SPRITE + TORCH_FRAMES,
    CHEVRON_SPRITE,
};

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

/// How far down a pattern that repeats every `pitch` has slid.
static inline float slide(rp_fixed distance, int32_t pitch) {
    return rp_fixed_to_float((distance % RP_FIXED(pitch) + RP_FIXED(pitch)) % RP_FIXED(pitch));
}

/// These three place the art's top left corner. The last repeats it across the pane.
rp_element *draw_part(rp_scene *scene, const rp_asset *image, rp_rect source, float x, float y);
rp_element *draw_picture(rp_scene *scene, const rp_asset *image, float x, float y);
void draw_across(const pane *on, const rp_asset *image, float y);

/// Centred, with pixels `pixel` units wide.
rp_element *draw_sprite(rp_scene *scene, int frame, float x, float y, float pixel);
void draw_number(rp_scene *scene, rp_vec2 at, float pixel, rp_align align, rp_color color,
                 int32_t number);

rp_color seat_color(int seat);

void draw_backdrop(const pane *on);
void draw_tower(const pane *on);

/// `view` is the pane's own, or a ghost's.
void draw_climber(const pane *on, const rp_view *view, int seat);

/// Names the climbers of `view` whose bits are set in `seats`.
void draw_names(const pane *on, const rp_view *view, unsigned seats);

/// `alone` if no other pane shares the screen.
void draw_hud(const pane *on, bool alone);
