#include "ui/controls_card.h"

#include "ui/table_format.h"

enum { MAX_ROWS = 9, KEYBOARD_SHARERS = 2, MARGIN = 8, PADDING = 5 };

typedef struct card {
    const rp_game *game;
    const rp_keymap *keymaps;
    int people;
} card;

static rp_text keys_text(const rp_control *control, const rp_binding *slots, int person) {
    if (control->kind == RP_POINTER) return rp_text_of(person ? "–" : "Mouse");
    rp_text keys = rp_binding_label(&slots[RP_SLOT_KEYS]);
    if (control->kind == RP_BUTTON) return keys;
    return rp_text_of("%s  /  %s", rp_binding_label(&slots[RP_SLOT_NEGATIVE_KEYS]).text, keys.text);
}

/// The columns are the control, the keys of one or two people, and the pad unless there are two.
static rp_text cell_text(const void *source, rp_cell cell) {
    const card *self = source;
    int person = cell.x - 1, control = cell.y - 1;
    bool is_pad = person == self->people;
    if (cell.y == 0) {
        if (cell.x == 0) return (rp_text){"Controls"};
        if (self->people == 1) return rp_text_of(is_pad ? "Pad" : "Keys");
        return rp_text_of("Player %d", cell.x);
    }
    const rp_control *declared = &self->game->controls.items[control];
    if (cell.x == 0) return rp_title_text(declared->name);
    if (is_pad) return rp_binding_label(&self->keymaps[0].controls[control][RP_SLOT_PAD]);
    return keys_text(declared, self->keymaps[person].controls[control], person);
}

static const rp_table_format *const format = RP_MERGE(
    RP_STYLE(RP_ALL, .font_size = RP_FONT_SMALL), RP_STYLE(RP_COLUMN(0), .color = RP_COLOR_MUTED),
    RP_STYLE(RP_ROW(0), .color = RP_COLOR_ACCENT), RP_SIZE_TO_CONTENT, RP_PADDING(7, PADDING),
    RP_ALIGN_COLUMNS, RP_STRETCH(RP_COLUMN(2)), RP_GRID(0, 0));

float rp_controls_card_height(const rp_game *game) {
    return (float)(1 + rp_min(game->controls.count, MAX_ROWS)) * (RP_FONT_SMALL + 2 * PADDING) +
           2 * MARGIN;
}

void rp_draw_controls_card(rp_canvas *canvas, rp_rect area, const rp_game *game,
                           const rp_keymap *keymaps, int people) {
    const card source = {game, keymaps, (int)rp_min(people, KEYBOARD_SHARERS)};
    const rp_table table = {
        cell_text, &source, 1 + game->controls.count, 3, .has_header = true, .page_rows = MAX_ROWS};
    area.height = rp_controls_card_height(game);
    rp_draw_card(canvas, area, RP_COLOR_PANEL);
    rp_draw_table(canvas, &table, format, rp_inset(area, MARGIN, MARGIN));
}
