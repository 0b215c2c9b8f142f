// The headings, hints and banners that screens share.
#pragma once

#include "ui/table_format.h"

#define RP_BACK_SHORTCUT \
    { RP_UI_BACK, SDLK_ESCAPE, "b", "Back" }

/// The part of the canvas that menus use, in its middle.
rp_rect rp_page_area(const rp_canvas *canvas);

/// Draws a heading, which is the window's title too, and the hints. Returns the room between them.
rp_rect rp_draw_page(rp_canvas *canvas, const char *title, const char *subtitle,
                     const rp_shortcut *hints);

/// A row of clickable hints from the left of `area`: keys, or buttons if a pad is in use.
void rp_draw_hints(rp_canvas *canvas, rp_rect area, const rp_shortcut *hints);

/// Where a page has its hints.
rp_rect rp_hints_area(const rp_canvas *canvas);

/// "2 / 7" between clickable arrows, if the table has several pages.
void rp_draw_pager(rp_canvas *canvas, const rp_table *table, rp_rect area);

/// A plate with a code to read out or type, under a caption. A click on it gives `action`. Returns
/// the room that is left under the code.
rp_rect rp_draw_code(rp_canvas *canvas, rp_rect plate, const char *caption, const char *code,
                     int action);

/// Cuts a rounded label off the left of `area`, and returns where it is.
rp_rect rp_draw_chip(rp_canvas *canvas, rp_rect *area, const char *text, rp_style style);

/// A line on a plate, at the top of a match.
void rp_draw_banner(rp_canvas *canvas, const char *text, rp_color color);

/// A large number over `area`, unless `seconds` is 0.
void rp_draw_countdown(rp_canvas *canvas, rp_rect area, const char *caption, int seconds);

typedef struct rp_figure {
    const char *title;
    rp_text value;
} rp_figure;

/// Side by side, each value under its title and in a font of `size`.
void rp_draw_figures(rp_canvas *canvas, rp_rect area, const rp_figure *figures, int count,
                     float size);

/// A table of one row, whose selected cell is the open tab.
void rp_draw_tabs(rp_canvas *canvas, rp_rect area, const rp_table *tabs);

/// A table, and its pager at the bottom of `area`.
void rp_draw_list(rp_canvas *canvas, rp_rect area, const rp_table *table,
                  const rp_table_format *format);

/// A value between two arrows, which give those actions.
void rp_draw_stepper(rp_canvas *canvas, rp_rect area, const char *value, int less, int more);

/// An explanation on a card, from the top of `area`.
void rp_draw_aside(rp_canvas *canvas, rp_rect area, const char *text);

/// Says why there is nothing in `area`.
void rp_draw_placeholder(rp_canvas *canvas, rp_rect area, const char *text);
