#include "ui/menu.h"

#include "ui/page.h"

enum { LABEL, VALUE, COLUMNS };
enum { ARROW_ROOM = 30, MAX_TYPED_BYTES = 200 };

static const rp_menu_item *item_at(const rp_table *table, rp_cell cell) {
    return &((const rp_menu *)table->source)->items[cell.y];
}

static bool is_usable(const rp_table *table, rp_cell cell) {
    return item_at(table, cell)->kind != RP_ITEM_FIXED;
}

static bool is_blank_value(const rp_table *table, rp_cell cell) {
    const rp_menu_item *item = item_at(table, cell);
    return cell.x == VALUE && item->kind != RP_ITEM_TEXT && !item->value.text[0];
}

static bool is_text_value(const rp_table *table, rp_cell cell) {
    return cell.x == VALUE && item_at(table, cell)->kind == RP_ITEM_TEXT;
}

static bool is_being_typed(const rp_table *table, rp_cell cell) {
    return ((const rp_menu *)table->source)->typing && cell.y == table->selected.y;
}

static rp_text cell_text(const void *source, rp_cell cell) {
    const rp_menu *menu = source;
    if (cell.x == LABEL) return menu->items[cell.y].label;
    if (!is_being_typed(&menu->table, cell)) return menu->items[cell.y].value;
    return rp_text_of("%s|", menu->draft.text);
}

void rp_menu_begin(rp_menu *menu, int page_rows) {
    const rp_menu_item *selected = rp_menu_selected(menu);
    menu->selected_id = selected ? selected->id : 0;
    menu->selected_index = selected ? selected->index : 0;
    menu->table = (rp_table){.text = cell_text,
                             .source = menu,
                             .columns = COLUMNS,
                             .page_rows = page_rows,
                             .limits = {rp_first_column_only, is_usable},
                             .selected = menu->table.selected,
                             .unfocused = menu->table.unfocused};
}

void rp_menu_add(rp_menu *menu, rp_menu_item item) {
    if (menu->table.rows == RP_MAX_ITEMS) return;
    if (item.id == menu->selected_id && item.index == menu->selected_index) {
        menu->table.selected.y = menu->table.rows;
    }
    menu->items[menu->table.rows++] = item;
}

void rp_menu_add_action(rp_menu *menu, int id, const char *label) {
    rp_menu_add_value(menu, RP_ITEM_ACTION, id, label, (rp_text){""});
}

void rp_menu_add_value(rp_menu *menu, rp_item_kind kind, int id, const char *label, rp_text value) {
    rp_menu_add(menu, (rp_menu_item){kind, id, .label = rp_text_of("%s", label), .value = value});
}

void rp_menu_end(rp_menu *menu) {
    rp_table_resize(&menu->table, menu->table.rows);
}

const rp_menu_item *rp_menu_selected(const rp_menu *menu) {
    return rp_table_has_selection(&menu->table) ? &menu->items[menu->table.selected.y] : NULL;
}

static rp_pick edit_draft(rp_menu *menu, const rp_intent *intent) {
    char *draft = menu->draft.text;
    bool edits = intent->kind == RP_INTENT_TYPE || intent->kind == RP_INTENT_ERASE;
    if (edits && menu->replacing) draft[0] = '\0';
    if (edits || intent->kind == RP_INTENT_RIGHT || intent->kind == RP_INTENT_LAST) {
        menu->replacing = false;
    }
    int length = (int)strlen(draft);
    if (intent->kind == RP_INTENT_TYPE && length < MAX_TYPED_BYTES) {
        SDL_utf8strlcpy(draft + length, intent->text, MAX_TYPED_BYTES + 1 - length);
    } else if (intent->kind == RP_INTENT_ERASE && length) {
        draft[rp_character_start(draft, length - 1)] = '\0';
    }
    menu->typing = intent->kind != RP_INTENT_ACCEPT && intent->kind != RP_INTENT_BACK;
    if (intent->kind != RP_INTENT_ACCEPT) return (rp_pick){0};
    const rp_menu_item *item = &menu->items[menu->table.selected.y];
    return (rp_pick){item->id, item->index, .accepted = true, .text = menu->draft};
}

static bool has_arrows(const rp_menu_item *item) {
    return item->kind == RP_ITEM_CHOICE || item->kind == RP_ITEM_NUMBER;
}

rp_pick rp_menu_update(rp_menu *menu, const rp_intent *intent) {
    if (!intent) return (rp_pick){0};
    if (menu->typing) return edit_draft(menu, intent);
    if (intent->kind == RP_INTENT_BACK) return (rp_pick){RP_PICK_BACK};
    if (!rp_table_update(&menu->table, intent)) return (rp_pick){0};

    const rp_menu_item *item = &menu->items[menu->table.selected.y];
    bool accepted = intent->kind == RP_INTENT_ACCEPT;
    bool sideways = intent->kind == RP_INTENT_LEFT || intent->kind == RP_INTENT_RIGHT;
    if (accepted && (item->kind == RP_ITEM_TEXT || item->kind == RP_ITEM_NUMBER)) {
        menu->typing = menu->replacing = true;
        menu->draft = item->value;
    } else if (accepted || (sideways && has_arrows(item))) {
        return (rp_pick){item->id, item->index, intent->kind == RP_INTENT_LEFT ? -1 : 1, accepted};
    }
    return (rp_pick){0};
}

static const rp_look *const look = RP_MERGE(
    RP_STYLE(RP_ALL, .font_size = RP_FONT_MENU),
    RP_IF(RP_WHERE(is_usable), RP_STYLE(RP_ALL, .fill = RP_COLOR_PANEL),
          RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED)),
    RP_STYLE(RP_COLUMN(VALUE), .color = RP_COLOR_MUTED),
    RP_STYLE(RP_SELECTED_ROW, .color = RP_COLOR_BACKGROUND, .fill = RP_COLOR_ACCENT),
    RP_STYLE(RP_WHERE(is_being_typed), .color = RP_COLOR_ACCENT, .fill = RP_COLOR_RAISED),
    RP_SIZE_TO_CONTENT, RP_PADDING(16, 10),
    RP_IF(RP_WHERE(is_blank_value), RP_WIDTH(RP_ALL, 0), RP_WIDTH(RP_COLUMN(VALUE), 210)),
    RP_STRETCH(RP_WHERE(is_text_value)), RP_STRETCH(RP_COLUMN(LABEL)),
    RP_CENTER_TEXT(RP_COLUMN(VALUE)), RP_RIGHT_TEXT(RP_WHERE(is_text_value)), RP_GRID(0, 5));

static void draw_arrows(rp_canvas *canvas, const rp_table *table, const rp_cell_view *value) {
    rp_rect between = value->box;
    const rp_rect ends[] = {rp_cut_left(&between, ARROW_ROOM), rp_cut_right(&between, ARROW_ROOM)};
    rp_color color = rp_in_selected_row(table, value->cell) ? value->style.color : RP_COLOR_FAINT;
    for (int end = 0; end < 2; end++) {
        rp_draw_arrow(canvas, rp_centered(ends[end], 7, 11), (rp_cell){2 * end - 1, 0}, color);
        rp_canvas_add_hotspot(canvas,
                              (rp_hotspot){ends[end], RP_INTENT_LEFT + end, table, value->cell});
    }
}

float rp_draw_menu(rp_canvas *canvas, const rp_menu *menu, rp_rect area) {
    rp_table_view view;
    rp_table_view_of(&view, canvas, &menu->table, look, area);
    float height = rp_draw_table_view(canvas, &view);
    for (int i = VALUE; i < view.count; i += COLUMNS) {
        if (has_arrows(&menu->items[view.cells[i].cell.y])) {
            draw_arrows(canvas, &menu->table, &view.cells[i]);
        }
    }
    rp_cut_top(&area, height);
    rp_draw_pager(canvas, &menu->table, rp_cut_top(&area, 30));
    return height;
}

const rp_shortcut *rp_menu_hints(const rp_menu *menu) {
    static const rp_shortcut typing[] = {{RP_INTENT_ACCEPT, SDLK_RETURN, "a", "Done"},
                                         {RP_INTENT_BACK, SDLK_ESCAPE, "b", "Cancel"},
                                         {0}};
    static const rp_shortcut by_kind[][4] = {
        [RP_ITEM_ACTION] = {{RP_INTENT_ACCEPT, SDLK_RETURN, "a", "Select"}, RP_BACK_SHORTCUT},
        [RP_ITEM_CHOICE] = {{RP_INTENT_RIGHT, SDLK_RIGHT, "dpright", "Change"}, RP_BACK_SHORTCUT},
        [RP_ITEM_TEXT] = {{RP_INTENT_ACCEPT, SDLK_RETURN, "a", "Type"}, RP_BACK_SHORTCUT},
        [RP_ITEM_NUMBER] = {{RP_INTENT_RIGHT, SDLK_RIGHT, "dpright", "Change"},
                            {RP_INTENT_ACCEPT, SDLK_RETURN, "a", "Type"},
                            RP_BACK_SHORTCUT},
        [RP_ITEM_FIXED] = {RP_BACK_SHORTCUT},
    };
    const rp_menu_item *item = rp_menu_selected(menu);
    return menu->typing ? typing : by_kind[item ? item->kind : RP_ITEM_FIXED];
}

int32_t rp_cycle(int32_t value, int step, int32_t min, int32_t max) {
    int64_t next = (int64_t)value + step;
    return next > max ? min : next < min ? max : (int32_t)next;
}
