#include "screens/input_display.h"

#include "core/descriptor.h"

#include <math.h>

enum { MAX_SEATS = 8, ROW_HEIGHT = 26, NAME_WIDTH = 84, FONT_SIZE = 12, MARGIN = 20 };

static rp_text chip_text(const rp_control *control, int32_t value) {
    if (control->kind == RP_BUTTON || !value) return rp_text_of("%s", control->name);
    if (control->kind == RP_AXIS) return rp_text_of("%s %+d", control->name, value);
    rp_cell cell = rp_pointer_cell(value);
    return rp_text_of("%d, %d", cell.x, cell.y);
}

/// That of its widest text, so that the row stands still.
static float chip_width(const rp_canvas *canvas, const rp_control *control) {
    rp_text widest = chip_text(control, control->kind == RP_AXIS ? control->max : 0);
    return rp_text_width(canvas, widest.text, FONT_SIZE) + 18;
}

static void draw_seat(rp_canvas *canvas, rp_rect row, const rp_match *match, int seat) {
    const rp_game *game = match->game;
    rp_draw_label(canvas, rp_inset(rp_cut_left(&row, NAME_WIDTH), 4, 0),
                  (rp_pen){FONT_SIZE, RP_COLOR_TEXT, RP_ALIGN_RIGHT}, match->players[seat].name);
    for (int i = 0; i < game->controls.count && row.width > 0; i++) {
        const rp_control *control = &game->controls.items[i];
        const int32_t value = rp_control_get(game, &match->inputs[seat], i);
        const rp_rect chip = rp_inset(rp_cut_left(&row, chip_width(canvas, control)), 2, 2);
        rp_draw_box(canvas, chip, value ? RP_COLOR_ACCENT : RP_COLOR_RAISED);
        rp_pen pen = {FONT_SIZE, value ? RP_COLOR_BACKGROUND : RP_COLOR_MUTED, RP_ALIGN_CENTER};
        rp_draw_label(canvas, chip, pen, chip_text(control, value).text);
    }
}

void rp_draw_input_display(rp_canvas *canvas, rp_rect *stage, const rp_match *match, int follow) {
    int seats[MAX_SEATS], count = 0;
    for (int seat = 0; seat < match->layout.seat_count && count < MAX_SEATS; seat++) {
        bool shown = follow == RP_FOLLOW_ALL ? match->players[seat].name[0] : seat == follow;
        if (shown) seats[count++] = seat;
    }
    float width = NAME_WIDTH;
    for (int i = 0; i < match->game->controls.count; i++) {
        width += chip_width(canvas, &match->game->controls.items[i]);
    }
    const int columns = (int)fmaxf(1, (stage->width - MARGIN) / width);
    const int rows = (count + columns - 1) / columns;
    const rp_rect strip = rp_cut_bottom(stage, (float)rows * ROW_HEIGHT + 6);
    rp_draw_box(canvas, strip, RP_COLOR_PANEL)->radius = 0;
    for (int i = 0; i < count; i++) {
        const int row = i / columns, column = i % columns;
        draw_seat(canvas,
                  (rp_rect){strip.x + width * (float)column, strip.y + 6 + (float)row * ROW_HEIGHT,
                            width, ROW_HEIGHT},
                  match, seats[i]);
    }
}
