// What a screen draws on: a scene, in units that grow with the window.
#pragma once

#include "paint/painter.h"
#include "sys/clock.h"
#include "ui/action.h"
#include "ui/text.h"

// The application's colours, and its measures in canvas units.
#define RP_COLOR_BACKGROUND 0x0d1017ffU
#define RP_COLOR_PANEL 0x161b26ffU
#define RP_COLOR_RAISED 0x252d3effU
#define RP_COLOR_VEIL 0x0d1017c0U ///< Over a match, behind a menu.
#define RP_COLOR_TEXT 0xe9edf5ffU
#define RP_COLOR_MUTED 0x919bb0ffU
#define RP_COLOR_FAINT 0x5a6479ffU
#define RP_COLOR_ACCENT 0xffb84dffU
#define RP_COLOR_GOOD 0x5fd49affU
#define RP_COLOR_BAD 0xff6b6bffU

enum {
    RP_FONT_SMALL = 13,
    RP_FONT_LIST = 15,
    RP_FONT_MENU = 18,
    RP_FONT_TITLE = 30,
    RP_CORNER = 7,
};

enum { RP_CANVAS_WIDTH = 960, RP_CANVAS_HEIGHT = 600 }; ///< A canvas is at least this large.

typedef struct rp_canvas {
    rp_scene *scene;
    float width, height;
    float zoom;               ///< The window's units to one of the canvas.
    rp_painter *painter;      ///< Measures text.
    rp_action_reader *reader; ///< Takes the hotspots.
    rp_time now;              ///< When the picture is shown.
    float fps;                ///< Pictures a second, lately.
    rp_text title;            ///< For the window.
} rp_canvas;

/// Begins a canvas over all of a scene that is `width` by `height` of the window's units.
rp_canvas rp_canvas_begin(rp_scene *scene, float width, float height, rp_painter *painter,
                          rp_action_reader *reader);

/// `hotspot.area` is in the canvas's units.
void rp_canvas_add_hotspot(rp_canvas *canvas, rp_hotspot hotspot);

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

typedef struct rp_pen {
    float size;
    rp_color color;
    rp_align align;
} rp_pen;

float rp_text_width(const rp_canvas *canvas, const char *text, float size);

/// With rounded corners, unless the caller sets another radius.
rp_element *rp_draw_box(rp_canvas *canvas, rp_rect area, rp_color color);

/// One line, in the middle of `area`'s height, cut short with an ellipsis if it is too wide.
void rp_draw_label(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text);

/// Wraps the text to `area`'s width, from its top, and returns the height that it takes.
/// A pen with no colour only measures.
float rp_draw_paragraph(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text);

/// A triangle that fills `area` and points along `direction`, such as (1, 0) for the right.
void rp_draw_arrow(rp_canvas *canvas, rp_rect area, rp_cell direction, rp_color color);
