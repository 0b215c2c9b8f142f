#include "ui/page.h"

#include "ui/bindings.h"
#include "ui/staff.h"

#include <math.h>

enum { PAGE_WIDTH = 880, HEADING_HEIGHT = 100, HINTS_HEIGHT = 56, CHIP_HEIGHT = 22 };

rp_rect rp_page_area(const rp_canvas *canvas) {
    return rp_centered(rp_canvas_area(canvas), PAGE_WIDTH, RP_CANVAS_HEIGHT);
}

rp_rect rp_hints_area(const rp_canvas *canvas) {
    rp_rect page = rp_page_area(canvas);
    return (rp_rect){page.x, canvas->height - HINTS_HEIGHT, page.width, HINTS_HEIGHT};
}

rp_rect rp_draw_page(rp_canvas *canvas, const char *title, const char *subtitle,
                     const rp_shortcut *hints) {
    canvas->title = rp_text_of("%s", title);
    rp_draw_backdrop(canvas);
    rp_rect body = rp_page_area(canvas), heading = rp_cut_top(&body, HEADING_HEIGHT);
    rp_cut_top(&heading, 14);
    const rp_pen title_pen = {RP_FONT_TITLE, RP_COLOR_TEXT, .heading = true};
    rp_begin_entrance(canvas, 0);
    rp_draw_label(canvas, heading, title_pen, title);
    rp_end_group(canvas->scene);
    rp_cut_left(&heading, rp_pen_width(canvas, title_pen, title) + 24);
    rp_draw_label(canvas, heading, (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED, RP_ALIGN_RIGHT},
                  subtitle);
    if (subtitle[0]) rp_cut_right(&heading, rp_text_width(canvas, subtitle, RP_FONT_LIST) + 24);
    rp_draw_staff(canvas, rp_centered(heading, heading.width, 24), title);
    rp_draw_hints(canvas, rp_hints_area(canvas), hints);
    body.height -= HINTS_HEIGHT;
    return body;
}

rp_rect rp_draw_code(rp_canvas *canvas, rp_rect plate, const char *caption, const char *code,
                     int action) {
    rp_draw_card(canvas, plate, RP_COLOR_PANEL);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){plate, action});
    plate = rp_inset(plate, 16, 8);
    rp_draw_label(canvas, rp_cut_top(&plate, 20),
                  (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_CENTER}, caption);
    const int half = (int)strlen(code) / 2;
    rp_text spaced = rp_text_of("%.*s %s", half, code, code + half);
    SDL_strupr(spaced.text);
    rp_draw_heading(canvas, rp_cut_top(&plate, 44), (rp_pen){34, RP_COLOR_TEXT, RP_ALIGN_CENTER},
                    spaced.text);
    return plate;
}

rp_rect rp_draw_chip(rp_canvas *canvas, rp_rect *area, const char *text, rp_style style) {
    float width = fmaxf(CHIP_HEIGHT, rp_text_width(canvas, text, style.font_size) + 14);
    rp_rect chip = rp_centered(rp_cut_left(area, width), width, CHIP_HEIGHT);
    rp_draw_box(canvas, chip, style.fill)->radius = 5;
    rp_draw_label(canvas, chip, (rp_pen){style.font_size, style.color, RP_ALIGN_CENTER}, text);
    rp_cut_left(area, 6);
    return chip;
}

void rp_draw_hints(rp_canvas *canvas, rp_rect area, const rp_shortcut *hints) {
    for (const rp_shortcut *hint = hints; hint && hint->action; hint++) {
        if (!hint->label || (!hint->key && !canvas->reader->pad_in_use)) continue;
        rp_text key = canvas->reader->pad_in_use && hint->pad
                          ? rp_source_label(rp_pad_source(hint->pad))
                          : rp_key_label(hint->key);
        rp_rect whole = rp_draw_chip(canvas, &area, key.text,
                                     (rp_style){RP_COLOR_TEXT, RP_COLOR_RAISED, RP_FONT_SMALL - 1});
        rp_rect label = rp_cut_left(&area, rp_text_width(canvas, hint->label, RP_FONT_SMALL));
        rp_draw_label(canvas, label, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED}, hint->label);
        whole.width = area.x - whole.x;
        rp_canvas_add_hotspot(canvas, (rp_hotspot){whole, hint->action});
        rp_cut_left(&area, 18);
    }
}

void rp_draw_pager(rp_canvas *canvas, const rp_table *table, rp_rect area) {
    rp_table_page page = rp_table_page_of(table);
    if (page.total == 1) return;
    rp_rect label = rp_centered(area, 150, area.height);
    const rp_rect ends[] = {rp_cut_left(&label, 30), rp_cut_right(&label, 30)};
    const bool leads_on[] = {page.number > 1, page.number < page.total};
    rp_draw_label(canvas, label, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_CENTER},
                  rp_text_of("%d / %d", page.number, page.total).text);
    for (int end = 0; end < 2; end++) {
        rp_draw_arrow(canvas, rp_centered(ends[end], 7, 11), (rp_cell){2 * end - 1, 0},
                      leads_on[end] ? RP_COLOR_TEXT : RP_COLOR_RAISED);
        rp_canvas_add_hotspot(canvas, (rp_hotspot){ends[end], RP_UI_PAGE_UP + end});
    }
}

void rp_draw_banner(rp_canvas *canvas, const char *text, rp_color color) {
    float width = rp_text_width(canvas, text, RP_FONT_LIST) + 32;
    rp_rect plate = {(canvas->width - width) / 2, 12, width, 32};
    rp_draw_box(canvas, plate, rp_fade(RP_COLOR_RAISED, 0.92F));
    rp_draw_label(canvas, plate, (rp_pen){RP_FONT_LIST, color, RP_ALIGN_CENTER}, text);
}

void rp_draw_countdown(rp_canvas *canvas, rp_rect area, const char *caption, int seconds) {
    rp_motion *motion = canvas->motion;
    if (seconds != motion->countdown) motion->counted_at = canvas->now;
    motion->countdown = seconds;
    if (!seconds) return;
    const float settled = rp_ease(canvas, motion->counted_at), radius = 92;
    const rp_vec2 centre = {area.x + area.width / 2, area.y + area.height / 2 + 20};
    rp_draw_box(canvas, rp_inset(area, -2, -2), rp_fade(RP_COLOR_BACKGROUND, 0.94F));
    rp_draw_heading(canvas, (rp_rect){area.x, centre.y - radius - 56, area.width, 40},
                    (rp_pen){24, RP_COLOR_TEXT, RP_ALIGN_CENTER}, caption);
    rp_draw_circle(canvas->scene, centre.x, centre.y, radius * (0.8F + 0.2F * settled),
                   RP_COLOR_ACCENT);
    rp_draw_heading(canvas, (rp_rect){area.x, centre.y, area.width, 0},
                    (rp_pen){120, rp_fade(RP_COLOR_BACKGROUND, settled), RP_ALIGN_CENTER},
                    rp_text_of("%d", seconds).text);
}

void rp_draw_figures(rp_canvas *canvas, rp_rect area, const rp_figure *figures, int count,
                     float size) {
    const float width = fminf(area.width / (float)count, 180);
    for (const rp_figure *figure = figures; figure < figures + count; figure++) {
        rp_rect room = rp_cut_left(&area, width);
        rp_cut_right(&room, 6);
        rp_draw_label(canvas, rp_cut_top(&room, 18), (rp_pen){RP_FONT_SMALL - 1, RP_COLOR_MUTED},
                      figure->title);
        rp_draw_label(canvas, room, (rp_pen){size, RP_COLOR_TEXT}, figure->value.text);
    }
}

void rp_draw_tabs(rp_canvas *canvas, rp_rect area, const rp_table *tabs) {
    const rp_table_format *format =
        RP_MERGE(RP_IF(RP_SELECTED_CELL, RP_STYLE(RP_ALL, .fill = RP_COLOR_RAISED),
                       RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED)),
                 RP_SIZE_TO_CONTENT, RP_PADDING(12, 8), RP_GRID(4, 0));
    rp_draw_table(canvas, tabs, format, area);
}

void rp_draw_list(rp_canvas *canvas, rp_rect area, const rp_table *table,
                  const rp_table_format *format) {
    rp_draw_table(canvas, table, format, area);
    rp_draw_pager(canvas, table, rp_cut_bottom(&area, 30));
}

void rp_draw_stepper(rp_canvas *canvas, rp_rect area, const char *value, int less, int more) {
    rp_draw_box(canvas, area, RP_COLOR_RAISED);
    const rp_rect ends[] = {rp_cut_left(&area, 30), rp_cut_right(&area, 30)};
    for (int end = 0; end < 2; end++) {
        rp_draw_arrow(canvas, rp_centered(ends[end], 6, 10), (rp_cell){2 * end - 1, 0},
                      RP_COLOR_MUTED);
        rp_canvas_add_hotspot(canvas, (rp_hotspot){ends[end], end ? more : less});
    }
    rp_draw_label(canvas, area, (rp_pen){RP_FONT_SMALL + 1, RP_COLOR_TEXT, RP_ALIGN_CENTER}, value);
}

void rp_draw_aside(rp_canvas *canvas, rp_rect area, const char *text) {
    rp_rect words = rp_inset(area, 16, 12);
    rp_pen pen = {RP_FONT_LIST - 1};
    area.height = rp_draw_paragraph(canvas, words, pen, text) + 24;
    pen.color = RP_COLOR_MUTED;
    rp_begin_entrance(canvas, 3);
    rp_draw_card(canvas, area, RP_COLOR_BACKGROUND);
    rp_draw_paragraph(canvas, words, pen, text);
    rp_end_group(canvas->scene);
}

void rp_draw_placeholder(rp_canvas *canvas, rp_rect area, const char *text) {
    rp_draw_paragraph(canvas, rp_centered(area, fminf(area.width, 620), 50),
                      (rp_pen){RP_FONT_MENU - 1, RP_COLOR_MUTED, RP_ALIGN_CENTER}, text);
}
