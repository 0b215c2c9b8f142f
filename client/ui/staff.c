#include "ui/staff.h"

#include <math.h>

enum { LINES = 5, PITCHES = 7, WAVE_POINTS = 40 };

void rp_draw_repeat_sign(rp_canvas *canvas, rp_rect area, rp_color color) {
    const float space = area.height / (LINES - 1), right = area.x + area.width;
    rp_draw_rect(canvas->scene, right - 0.8F * space, area.y, 0.8F * space, area.height, color);
    rp_draw_rect(canvas->scene, right - 1.5F * space, area.y, 0.25F * space, area.height, color);
    for (int dot = 0; dot < 2; dot++) {
        rp_draw_circle(canvas->scene, right - 2.3F * space, area.y + (1.5F + (float)dot) * space,
                       0.33F * space, color);
    }
}

static void draw_note(rp_canvas *canvas, rp_vec2 at, float space, bool is_high, rp_color color) {
    rp_draw_ellipse(canvas->scene, at.x, at.y, 1.4F * space, space, color)->rotation = -0.4F;
    const float side = is_high ? -1 : 1, stem_x = at.x + side * 0.6F * space;
    rp_draw_line(canvas->scene, stem_x, at.y - side * 0.2F * space, stem_x,
                 at.y - side * 3.1F * space, 0.16F * space, color);
}

void rp_draw_staff(rp_canvas *canvas, rp_rect area, const char *word) {
    const float space = area.height / (LINES - 1), beat = 6 * space;
    if (area.width < 2 * beat) return;
    for (int line = 0; line < LINES; line++) {
        rp_draw_rect(canvas->scene, area.x, area.y + (float)line * space - 0.5F, area.width, 1,
                     RP_COLOR_RAISED);
    }
    rp_draw_repeat_sign(canvas, area, RP_COLOR_ACCENT);
    const int length = (int)strlen(word), count = length ? (int)(area.width / beat) - 1 : 0;
    for (int i = 0; i < count; i++) {
        const int pitch = (unsigned char)word[i % length] % PITCHES + 1;
        const float landed = rp_entrance(canvas, 16 * i / count);
        const rp_vec2 at = {area.x + ((float)i + 0.7F) * beat,
                            area.y + ((float)pitch / 2 - 2 * (1 - landed)) * space};
        draw_note(canvas, at, space, pitch < LINES - 1, rp_fade(RP_COLOR_FAINT, landed));
    }
}

static float wave_space(float across) {
    return 8 + 22 * across;
}

/// A point of the backdrop's staff, `across` of the way from its left to its right.
static rp_vec2 wave_point(const rp_canvas *canvas, float across, float line) {
    const float middle = canvas->height - 96 - 96 * across + 42 * sinf(5.6F * across - 2);
    return (rp_vec2){across * canvas->width, middle + (line - 2) * wave_space(across)};
}

void rp_draw_backdrop(rp_canvas *canvas) {
    static const struct {
        float across, line;
    } notes[] = {{0.12F, 3},    {0.23F, 2},   {0.36F, 2.5F}, {0.5F, 1},
                 {0.65F, 3.5F}, {0.8F, 2.5F}, {0.93F, 0.5F}};
    const rp_color ink = 0x201e1bff;
    for (int line = 0; line < LINES; line++) {
        rp_vec2 points[WAVE_POINTS];
        for (int i = 0; i < WAVE_POINTS; i++) {
            points[i] = wave_point(canvas, (float)i / (WAVE_POINTS - 1), (float)line);
        }
        rp_draw_path(canvas->scene, points, WAVE_POINTS, ink)->stroke = 2;
    }
    for (int i = 0; i < RP_COUNT(notes); i++) {
        draw_note(canvas, wave_point(canvas, notes[i].across, notes[i].line),
                  1.15F * wave_space(notes[i].across), notes[i].line < 2, ink);
    }
}
