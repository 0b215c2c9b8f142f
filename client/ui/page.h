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

/// Says why there is nothing in `area`.
void rp_draw_placeholder(rp_canvas *canvas, rp_rect area, const char *text);
