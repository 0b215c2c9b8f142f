// What a screen draws on: a scene, in units that grow with the window.
#pragma once

#include "paint/painter.h"
#include "sys/clock.h"
#include "ui/action.h"
#include "ui/text.h"

// The application's colours, which are the pages' dark ones, and its measures in canvas units.
#define RP_COLOR_BACKGROUND 0x171614ffU
#define RP_COLOR_PANEL 0x23211dffU
#define RP_COLOR_RAISED 0x38352fffU
#define RP_COLOR_VEIL 0x171614d8U  ///< Over a match, behind a menu.
#define RP_COLOR_STAGE 0x0c0d11ffU ///< Behind a game's picture.
#define RP_COLOR_TEXT 0xece8dfffU
#define RP_COLOR_MUTED 0xaca698ffU
#define RP_COLOR_FAINT 0x757064ffU
#define RP_COLOR_ACCENT 0xff7d5cffU ///< What is selected, live or wrong.
#define RP_COLOR_GOOD 0x7ccf92ffU
#define RP_COLOR_GOLD 0xf2c14effU

enum {
    RP_FONT_SMALL = 13,
    RP_FONT_LIST = 15,
    RP_FONT_MENU = 18,
    RP_FONT_TITLE = 30,
    RP_CORNER = 6,
    RP_CARD_CORNER = 10,
};

enum { RP_CANVAS_WIDTH = 960, RP_CANVAS_HEIGHT = 600 }; ///< A canvas is at least this large.

/// What is kept from one picture to the next, so that things move. A screen begins with it zeroed.
typedef struct rp_motion {
    rp_time entered_at; ///< The screen's first picture.
    rp_rect focus_from, focus_to;
    rp_time focused_at;
    int countdown;
    rp_time counted_at;
    bool moving; ///< The last picture has something in mid-motion, so another must follow.
} rp_motion;

typedef struct rp_canvas {
    rp_scene *scene;
    float width, height;
    float zoom;               ///< The window's units to one of the canvas.
    rp_painter *painter;      ///< Measures text.
    rp_action_reader *reader; ///< Takes the hotspots.
    rp_motion *motion;
    rp_time now;   ///< When the picture is shown.
    float fps;     ///< Pictures a second, lately.
    rp_text title; ///< For the window.
} rp_canvas;

/// Begins a canvas over all of a scene that is `width` by `height` of the window's units.
rp_canvas rp_canvas_begin(rp_scene *scene, float width, float height, rp_painter *painter,
                          rp_action_reader *reader);

/// `hotspot.area` is in the canvas's units.
void rp_canvas_add_hotspot(rp_canvas *canvas, rp_hotspot hotspot);

/// From 0 at `start` to 1 a fifth of a second later, slowing as it goes.
float rp_ease(rp_canvas *canvas, rp_time start);

/// The same, for the screen's entrance. Each `step` begins a little after the last.
float rp_entrance(rp_canvas *canvas, int step);

/// Begins a group that slides and fades in with the screen.
void rp_begin_entrance(rp_canvas *canvas, int step);

/// The ring around what is selected, which glides there from where it was. A picture has one.
void rp_draw_focus(rp_canvas *canvas, rp_rect area);

static inline rp_rect rp_canvas_area(const rp_canvas *canvas) {
    return (rp_rect){0, 0, canvas->width, canvas->height};
}

static inline rp_rect rp_inset(rp_rect area, float x, float y) {
    return (rp_rect){area.x + x, area.y + y, area.width - 2 * x, area.height - 2 * y};
}

static inline rp_rect rp_centered(rp_rect area, float width, float height) {
    return rp_inset(area, (area.width - width) / 2, (area.height - height) / 2);
}

/// These cut a strip off one side of `area`, and return it.
rp_rect rp_cut_left(rp_rect *area, float width);
rp_rect rp_cut_right(rp_rect *area, float width);
rp_rect rp_cut_top(rp_rect *area, float height);
rp_rect rp_cut_bottom(rp_rect *area, float height);

typedef struct rp_pen {
    float size;
    rp_color color;
    rp_align align;
    bool heading; ///< In the headings' font.
} rp_pen;

float rp_text_width(const rp_canvas *canvas, const char *text, float size);
float rp_pen_width(const rp_canvas *canvas, rp_pen pen, const char *text);

/// With rounded corners, unless the caller sets another radius.
rp_element *rp_draw_box(rp_canvas *canvas, rp_rect area, rp_color color);

/// A large box with a border.
void rp_draw_card(rp_canvas *canvas, rp_rect area, rp_color color);

/// One line, in the middle of `area`'s height, cut short with an ellipsis if it is too wide.
void rp_draw_label(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text);

/// A label in the headings' font, made smaller if that lets it fit.
void rp_draw_heading(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text);

/// Wraps the text to `area`'s width, from its top, and returns the height that it takes.
/// A pen with no colour only measures.
float rp_draw_paragraph(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text);

/// A triangle that fills `area` and points along `direction`, such as (1, 0) for the right.
void rp_draw_arrow(rp_canvas *canvas, rp_rect area, rp_cell direction, rp_color color);
