// Rebinding a game's keys and pad buttons.
#include "screens/screen.h"

enum { GAME = 1, PERSON, RESET };
enum { PRESSED = RP_UI_OWN };
enum { REBIND = 1 };
enum { CONTROL, KEYS, PAD, COLUMNS };
enum { PAGE_ROWS = 8, STICK_PUSHED = 24000 };

static const rp_shortcut table_hints[] = {
    {RP_UI_ACCEPT, SDLK_RETURN, "a", "Change"}, RP_BACK_SHORTCUT, {0}};
static const rp_shortcut listening_hints[] = {{RP_UI_BACK, SDLK_ESCAPE, "start", "Cancel"}, {0}};

/// An axis has two rows, one for each direction's key.
typedef struct row {
    int control;
    rp_slot key_slot;
} row;

typedef struct controls {
    const rp_settings *settings;
    const rp_thumbnails *games;
    int game_index;
    rp_rebinding change;
    rp_keymap keymap;
    row rows[1 + 2 * RP_MAX_CONTROLS];
    rp_menu menu;
    rp_table table;
    bool listening;
} controls;

static bool is_bindable(const rp_table *table, rp_cell cell) {
    (void)table;
    return cell.x != CONTROL;
}

static rp_slot slot_at(const controls *self, rp_cell cell) {
    return cell.x == PAD ? RP_SLOT_PAD : self->rows[cell.y].key_slot;
}

static rp_text cell_text(const void *source, rp_cell cell) {
    static const char *const titles[] = {"Control", "Keys", "Pad"};
    const controls *self = source;
    if (cell.y == 0) return rp_text_of("%s", titles[cell.x]);
    row at = self->rows[cell.y];
    const rp_control *control = &self->change.game->controls.items[at.control];
    if (cell.x == CONTROL) {
        const char *sign = control->kind != RP_AXIS      ? ""
                           : at.key_slot == RP_SLOT_KEYS ? " +"
                                                         : " −";
        return rp_text_of("%s%s", rp_title_text(control->name).text, sign);
    }
    if (self->listening && rp_in_selected_cell(&self->table, cell)) {
        return rp_text_of(cell.x == KEYS             ? "Press a key…"
                          : control->kind == RP_AXIS ? "Move a stick…"
                                                     : "Press a button…");
    }
    return rp_binding_label(&self->keymap.controls[at.control][slot_at(self, cell)]);
}

static void list_items(controls *self) {
    const rp_game *game = self->change.game = self->games->items[self->game_index].game;
    int number = self->change.number, count = 1;
    rp_menu_begin(&self->menu, 0);
    rp_menu_add_value(&self->menu, RP_ITEM_CHOICE, GAME, "Game", rp_text_of("%s", game->title));
    rp_menu_add_value(&self->menu, RP_ITEM_CHOICE, PERSON, "For",
                      number == RP_ALONE ? (rp_text){"Playing alone"}
                                         : rp_text_of("Player %d", number));
    rp_menu_add_button(&self->menu, RESET, "Reset to the game's own");
    rp_menu_end(&self->menu);

    self->keymap = rp_settings_keymap(self->settings, game, number);
    for (int i = 0; i < game->controls.count; i++) {
        rp_control_kind kind = game->controls.items[i].kind;
        if (kind == RP_AXIS) self->rows[count++] = (row){i, RP_SLOT_NEGATIVE_KEYS};
        if (kind != RP_POINTER) self->rows[count++] = (row){i, RP_SLOT_KEYS};
    }
    rp_table_resize(&self->table, count);
}

static void create(void *state, const rp_app_context *context) {
    controls *self = state;
    self->settings = &context->settings;
    self->games = &context->thumbnails;
    self->table = (rp_table){cell_text,
                             self,
                             1,
                             COLUMNS,
                             .has_header = true,
                             .page_rows = PAGE_ROWS,
                             .limits = {rp_never_the_header, is_bindable},
                             .selected = {KEYS, 1},
                             .unfocused = true};
    if (self->games->count) list_items(self);
}

static rp_source source_of(const SDL_Event *raw, bool whole_axis) {
    const SDL_ControllerAxisEvent *stick = &raw->caxis;
    switch (raw->type) {
    case SDL_KEYDOWN: return raw->key.repeat ? 0 : raw->key.keysym.scancode;
    case SDL_MOUSEBUTTONDOWN:
        return RP_FIRST_MOUSE_BUTTON + SDL_min(raw->button.button, SDL_BUTTON_X2);
    case SDL_CONTROLLERBUTTONDOWN: return RP_FIRST_PAD_BUTTON + raw->cbutton.button;
    case SDL_CONTROLLERAXISMOTION:
        if (abs(stick->value) < STICK_PUSHED) return 0;
        return whole_axis ? RP_FIRST_PAD_AXIS + stick->axis
                          : rp_half_axis(stick->axis, stick->value > 0);
    default: return 0;
    }
}

static rp_ui_action input(const void *state, rp_action_reader *reader, const SDL_Event *raw) {
    const controls *self = state;
    rp_ui_action action = rp_read_action(reader, raw, NULL);
    if (!self->listening) return action;
    rp_source source =
        source_of(raw, self->change.game->controls.items[self->change.control].kind == RP_AXIS);
    if (source == SDL_SCANCODE_ESCAPE ||
        source == RP_FIRST_PAD_BUTTON + SDL_CONTROLLER_BUTTON_START) {
        return (rp_ui_action){RP_UI_BACK};
    }
    bool fits = (source >= RP_FIRST_PAD_BUTTON) == (self->change.slot == RP_SLOT_PAD);
    return (rp_ui_action){fits && rp_source_name(source).text[0] ? PRESSED : 0, .number = source};
}

static rp_outcome take_menu_pick(controls *self, rp_menu_result pick) {
    if (pick.id == GAME)
        self->game_index = rp_cycle(self->game_index, pick.step, 0, self->games->count - 1);
    if (pick.id == PERSON)
        self->change.number = rp_cycle(self->change.number, pick.step, RP_ALONE, RP_MAX_PEOPLE);
    if (pick.id) list_items(self);
    self->change.source = 0;
    return (rp_outcome){.effect = pick.id == RESET ? REBIND : 0};
}

static rp_outcome update(void *state, const rp_event *event) {
    controls *self = state;
    const rp_ui_action *action = rp_action_in(event);
    if (!action) {
        if (self->games->count) list_items(self);
    } else if (self->listening) {
        self->listening = false;
        self->change.source = action->number;
        return (rp_outcome){.effect = action->kind == PRESSED ? REBIND : 0};
    } else if (action->kind == RP_UI_BACK) {
        return (rp_outcome){"back"};
    } else if (rp_table_pass_focus(&self->menu.table, &self->table, action)) {
        return (rp_outcome){0};
    } else if (self->table.unfocused) {
        return take_menu_pick(self, rp_menu_update(&self->menu, action));
    } else if (rp_table_update(&self->table, action) && action->kind == RP_UI_ACCEPT) {
        self->listening = true;
        self->change.control = self->rows[self->table.selected.y].control;
        self->change.slot = slot_at(self, self->table.selected);
    }
    return (rp_outcome){0};
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    rp_error error;
    rp_settings_changed(
        context, rp_settings_rebind(&context->settings, ((const controls *)state)->change, &error),
        &error);
}

static const rp_table_format *const format = RP_MERGE(
    RP_IF(RP_HEADER, RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED, .font_size = RP_FONT_SMALL),
          RP_STYLE(RP_WHERE(is_bindable), .fill = RP_COLOR_PANEL)),
    RP_STYLE(RP_SELECTED_CELL, .color = RP_COLOR_TEXT, .focused = true), RP_SIZE_TO_CONTENT,
    RP_PADDING(16, 6), RP_WIDTH(RP_ALL, 210), RP_WIDTH(RP_COLUMN(CONTROL), 132), RP_GRID(4, 4));

static void render(const void *state, rp_canvas *canvas) {
    const controls *self = state;
    const rp_shortcut *hints = self->table.unfocused ? rp_menu_hints(&self->menu) : table_hints;
    rp_rect body = rp_draw_page(canvas, "Controls", "", self->listening ? listening_hints : hints);
    rp_draw_aside(
        canvas, rp_cut_right(&body, 290),
        "Alone, you have every key and every pad. When several people play, players 1 and 2 "
        "share the keyboard, and the last players get a pad each.");
    body.width = 560;
    rp_cut_top(&body, rp_draw_menu(canvas, &self->menu, body) + 14);
    rp_cut_top(&body, rp_draw_table(canvas, &self->table, format, body));
    rp_draw_pager(canvas, &self->table, rp_cut_top(&body, 30));
}

const rp_screen rp_controls_screen = {
    sizeof(controls), RP_ON(SETTINGS),  .create = create, .input = input,
    .update = update, .output = output, .render = render,
};
