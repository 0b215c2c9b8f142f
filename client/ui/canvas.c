#include "ui/canvas.h"

#include "heading_font.h"

#include <math.h>

static const float line_spacing = 1.45F;
static const rp_time motion_time = 200 * RP_MILLISECOND, entrance_step = 14 * RP_MILLISECOND;

rp_canvas rp_canvas_begin(rp_scene *scene, float width, float height, rp_painter *painter,
                          rp_action_reader *reader) {
    float zoom = fminf(width / RP_CANVAS_WIDTH, height / RP_CANVAS_HEIGHT);
    rp_begin_group(scene, 0, 0)->scale = (rp_vec2){zoom, zoom};
    reader->hotspots.size = 0;
    return (rp_canvas){scene, width / zoom, height / zoom, zoom, painter, reader};
}

void rp_canvas_add_hotspot(rp_canvas *canvas, rp_hotspot hotspot) {
    rp_rect area = hotspot.area;
    float zoom = canvas->zoom;
    hotspot.area = (rp_rect){area.x * zoom, area.y * zoom, area.width * zoom, area.height * zoom};
    rp_buffer_append(&canvas->reader->hotspots, &hotspot, sizeof hotspot);
}

float rp_ease(rp_canvas *canvas, rp_time start) {
    const float left =
        1 - (float)rp_clamp(canvas->now - start, 0, motion_time) / (float)motion_time;
    canvas->motion->moving |= left > 0;
    return 1 - left * left * left;
}

float rp_entrance(rp_canvas *canvas, int step) {
    return rp_ease(canvas, canvas->motion->entered_at + step * entrance_step);
}

void rp_begin_entrance(rp_canvas *canvas, int step) {
    const float part = rp_entrance(canvas, step);
    rp_begin_group(canvas->scene, 16 * (1 - part), 0)->color = rp_fade(0xffffffff, part);
}

static rp_rect focus_now(rp_canvas *canvas) {
    const rp_rect from = canvas->motion->focus_from, to = canvas->motion->focus_to;
    const float part = rp_ease(canvas, canvas->motion->focused_at);
    return (rp_rect){from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part,
                     from.width + (to.width - from.width) * part,
                     from.height + (to.height - from.height) * part};
}

void rp_draw_focus(rp_canvas *canvas, rp_rect area) {
    rp_motion *motion = canvas->motion;
    const rp_rect last = motion->focus_to;
    if (area.x != last.x || area.y != last.y || area.width != last.width) {
        motion->focus_from = last.width > 0 ? focus_now(canvas) : area;
        motion->focus_to = area;
        motion->focused_at = canvas->now;
    }
    area = focus_now(canvas);
    rp_draw_box(canvas, area, rp_fade(RP_COLOR_ACCENT, 0.13F));
    rp_draw_box(canvas, rp_inset(area, 1, 1), RP_COLOR_ACCENT)->stroke = 2;
}

rp_rect rp_cut_left(rp_rect *area, float width) {
    area->x += width;
    area->width -= width;
    return (rp_rect){area->x - width, area->y, width, area->height};
}

rp_rect rp_cut_right(rp_rect *area, float width) {
    area->width -= width;
    return (rp_rect){area->x + area->width, area->y, width, area->height};
}

rp_rect rp_cut_top(rp_rect *area, float height) {
    area->y += height;
    area->height -= height;
    return (rp_rect){area->x, area->y - height, area->width, height};
}

rp_rect rp_cut_bottom(rp_rect *area, float height) {
    area->height -= height;
    return (rp_rect){area->x, area->y + area->height, area->width, height};
}

static const rp_asset *font_of(rp_pen pen) {
    return pen.heading ? rp_heading_fonts[0] : NULL;
}

float rp_pen_width(const rp_canvas *canvas, rp_pen pen, const char *text) {
    return rp_painter_text_width(canvas->painter, font_of(pen), text, pen.size);
}

float rp_text_width(const rp_canvas *canvas, const char *text, float size) {
    return rp_pen_width(canvas, (rp_pen){size}, text);
}

rp_element *rp_draw_box(rp_canvas *canvas, rp_rect area, rp_color color) {
    rp_element *box = rp_draw_rect(canvas->scene, area.x, area.y, area.width, area.height, color);
    box->radius = RP_CORNER;
    return box;
}

void rp_draw_card(rp_canvas *canvas, rp_rect area, rp_color color) {
    rp_draw_box(canvas, rp_inset(area, -1, -1), RP_COLOR_RAISED)->radius = RP_CARD_CORNER + 1;
    rp_draw_box(canvas, area, color)->radius = RP_CARD_CORNER;
}

/// How many of `text`'s bytes fit in `width`, in whole characters.
static int fitting_length(const rp_canvas *canvas, const char *text, rp_pen pen, float width) {
    int fits = 0, too_long = (int)strlen(text) + 1;
    while (too_long - fits > 1) {
        int length = (fits + too_long) / 2;
        rp_text start = rp_text_of("%.*s", rp_character_start(text, length), text);
        bool within = length < RP_TEXT_SIZE && rp_pen_width(canvas, pen, start.text) <= width;
        *(within ? &fits : &too_long) = length;
    }
    return rp_character_start(text, fits);
}

void rp_draw_label(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text) {
    if (!text[0]) return;
    bool whole = rp_pen_width(canvas, pen, text) <= area.width + 0.5F;
    int length =
        whole ? (int)strlen(text) : fitting_length(canvas, text, pen, area.width - pen.size);
    float x = area.x + area.width * (float)pen.align / 2;
    rp_element *label = rp_draw_text(canvas->scene, x, area.y + area.height / 2, pen.size,
                                     pen.color, "%.*s%s", length, text, whole ? "" : "…");
    label->align = pen.align;
    label->font = font_of(pen);
}

void rp_draw_heading(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text) {
    pen.heading = true;
    const float fit = area.width / fmaxf(1, rp_pen_width(canvas, pen, text));
    pen.size *= SDL_clamp(fit, 0.55F, 1);
    rp_draw_label(canvas, area, pen, text);
}

float rp_draw_paragraph(rp_canvas *canvas, rp_rect area, rp_pen pen, const char *text) {
    float top = area.y;
    while (text && text[0]) {
        int length = fitting_length(canvas, text, pen, area.width);
        int word_end = length;
        while (word_end > 0 && text[word_end] && text[word_end] != ' ') word_end--;
        if (word_end) length = word_end;
        if (!length) break;
        rp_rect line = rp_cut_top(&area, pen.size * line_spacing);
        if (pen.color) rp_draw_label(canvas, line, pen, rp_text_of("%.*s", length, text).text);
        text += length + strspn(text + length, " ");
    }
    return area.y - top;
}

void rp_draw_arrow(rp_canvas *canvas, rp_rect area, rp_cell direction, rp_color color) {
    const rp_vec2 half = {area.width / 2, area.height / 2};
    const rp_vec2 ahead = {half.x * direction.x, half.y * direction.y};
    const rp_vec2 aside = {half.x * direction.y, half.y * direction.x};
    const rp_vec2 corners[] = {
        ahead, {aside.x - ahead.x, aside.y - ahead.y}, {-aside.x - ahead.x, -aside.y - ahead.y}};
    rp_draw_path(canvas->scene, corners, RP_COUNT(corners), color)->position =
        (rp_vec2){area.x + half.x, area.y + half.y};
}
