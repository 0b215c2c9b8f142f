#include "ui/input_display.h"

#include "core/descriptor.h"

enum { MAX_ROWS = 8, ROW_HEIGHT = 26, NAME_WIDTH = 90, FONT_SIZE = 12 };

static rp_text chip_text(const rp_control *control, int32_t value) {
    if (control->kind == RP_BUTTON || !value) return rp_text_of("%s", control->name);
    if (control->kind == RP_AXIS) return rp_text_of("%s %+d", control->name, value);
    rp_cell cell = rp_pointer_cell(value);
    return rp_text_of("%d, %d", cell.x, cell.y);
}

static void draw_row(rp_canvas *canvas, rp_rect row, const rp_match *match, int seat) {
    const rp_game *game = match->game;
    for (int i = 0; i < game->controls.count && row.width > 0; i++) {
        const rp_control *control = &game->controls.items[i];
        int32_t value = rp_control_get(game, &match->inputs[seat], i);
        // As wide as its widest text, so that the row stands still.
        rp_text widest = chip_text(control, control->kind == RP_AXIS ? control->max : 0);
        rp_rect chip = rp_cut_left(&row, rp_text_width(canvas, widest.text, FONT_SIZE) + 18);
        chip = rp_inset(chip, 2, 2);
        rp_draw_box(canvas, chip, value ? RP_COLOR_ACCENT : RP_COLOR_RAISED);
        rp_pen pen = {FONT_SIZE, value ? RP_COLOR_BACKGROUND : RP_COLOR_MUTED, RP_ALIGN_CENTER};
        rp_draw_label(canvas, chip, pen, chip_text(control, value).text);
    }
}

void rp_draw_input_display(rp_canvas *canvas, rp_rect area, const rp_match *match, int follow) {
    bool all = follow == RP_FOLLOW_ALL;
    int first = all ? 0 : follow, count = all ? (int)rp_min(match->layout.seat_count, MAX_ROWS) : 1;
    rp_cut_top(&area, area.height - (float)count * ROW_HEIGHT);
    for (int seat = first; seat < first + count; seat++) {
        rp_rect row = rp_cut_top(&area, ROW_HEIGHT);
        if (!match->players[seat].name[0]) continue;
        if (all) {
            rp_rect name = rp_inset(rp_cut_left(&row, NAME_WIDTH), 2, 2);
            rp_draw_box(canvas, name, RP_COLOR_PANEL);
            rp_draw_label(canvas, rp_inset(name, 6, 0), (rp_pen){FONT_SIZE, RP_COLOR_TEXT},
                          match->players[seat].name);
        }
        draw_row(canvas, row, match, seat);
    }
}
