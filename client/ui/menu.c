#include "ui/menu.h"

#include "ui/page.h"

enum { LABEL, VALUE, COLUMNS };
enum { ARROW_ROOM = 30, ROW_PADDING = 10, ROW_GAP = 5 };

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

void rp_menu_add_button(rp_menu *menu, int id, const char *label) {
    rp_menu_add_value(menu, RP_ITEM_BUTTON, id, label, (rp_text){""});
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

static rp_menu_result edit_draft(rp_menu *menu, const rp_ui_action *action) {
    rp_text edited = menu->replacing && !action->by_pad ? (rp_text){""} : menu->draft;
    const bool edits = rp_text_edit(&edited, action);
    if (edits) menu->draft = edited;
    if (edits || action->kind == RP_UI_RIGHT || action->kind == RP_UI_LAST) {
        menu->replacing = false;
    }
    menu->typing = action->kind != RP_UI_ACCEPT && action->kind != RP_UI_BACK;
    if (action->kind != RP_UI_ACCEPT) return (rp_menu_result){0};
    const rp_menu_item *item = &menu->items[menu->table.selected.y];
    return (rp_menu_result){item->id, item->index, .accepted = true, .text = menu->draft};
}

static bool has_arrows(const rp_menu_item *item) {
    return item->kind == RP_ITEM_CHOICE || item->kind == RP_ITEM_NUMBER;
}

rp_menu_result rp_menu_update(rp_menu *menu, const rp_ui_action *action) {
    if (!action) return (rp_menu_result){0};
    if (menu->typing) return edit_draft(menu, action);
    if (action->kind == RP_UI_BACK) return (rp_menu_result){RP_PICK_BACK};
    if (!rp_table_update(&menu->table, action)) return (rp_menu_result){0};

    const rp_menu_item *item = &menu->items[menu->table.selected.y];
    bool accepted = action->kind == RP_UI_ACCEPT;
    bool sideways = action->kind == RP_UI_LEFT || action->kind == RP_UI_RIGHT;
    if (accepted && (item->kind == RP_ITEM_TEXT || item->kind == RP_ITEM_NUMBER)) {
        menu->typing = menu->replacing = true;
        menu->draft = item->value;
    } else if (accepted || (sideways && has_arrows(item))) {
        return (rp_menu_result){item->id, item->index, action->kind == RP_UI_LEFT ? -1 : 1,
                                accepted};
    }
    return (rp_menu_result){0};
}

static const rp_table_format *const format = RP_MERGE(
    RP_STYLE(RP_ALL, .font_size = RP_FONT_MENU),
    RP_IF(RP_WHERE(is_usable), RP_STYLE(RP_ALL, .fill = RP_COLOR_PANEL),
          RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED)),
    RP_STYLE(RP_COLUMN(VALUE), .color = RP_COLOR_MUTED),
    RP_STYLE(RP_SELECTED_ROW, .color = RP_COLOR_TEXT, .focused = true),
    RP_STYLE(RP_WHERE(is_being_typed), .color = RP_COLOR_ACCENT, .fill = RP_COLOR_RAISED),
    RP_SIZE_TO_CONTENT, RP_PADDING(16, ROW_PADDING),
    RP_IF(RP_WHERE(is_blank_value), RP_WIDTH(RP_ALL, 0), RP_WIDTH(RP_COLUMN(VALUE), 210)),
    RP_STRETCH(RP_WHERE(is_text_value)), RP_STRETCH(RP_COLUMN(LABEL)),
    RP_CENTER_TEXT(RP_COLUMN(VALUE)), RP_RIGHT_TEXT(RP_WHERE(is_text_value)), RP_GRID(0, ROW_GAP));

static void draw_arrows(rp_canvas *canvas, const rp_table *table, const rp_cell_view *value) {
    rp_rect between = value->box;
    const rp_rect ends[] = {rp_cut_left(&between, ARROW_ROOM), rp_cut_right(&between, ARROW_ROOM)};
    rp_color color = rp_in_selected_row(table, value->cell) ? RP_COLOR_ACCENT : RP_COLOR_FAINT;
    for (int end = 0; end < 2; end++) {
        rp_draw_arrow(canvas, rp_centered(ends[end], 7, 11), (rp_cell){2 * end - 1, 0}, color);
        rp_canvas_add_hotspot(canvas,
                              (rp_hotspot){ends[end], RP_UI_LEFT + end, table, value->cell});
    }
}

float rp_draw_menu(rp_canvas *canvas, const rp_menu *menu, rp_rect area) {
    rp_table_view view;
    rp_table_view_of(&view, canvas, &menu->table, format, area);
    float height = rp_draw_table_view(canvas, &view);
    for (int i = VALUE; i < view.count; i += COLUMNS) {
        if (!has_arrows(&menu->items[view.cells[i].cell.y])) continue;
        rp_begin_entrance(canvas, i / COLUMNS);
        draw_arrows(canvas, &menu->table, &view.cells[i]);
        rp_end_group(canvas->scene);
    }
    rp_cut_top(&area, height);
    rp_draw_pager(canvas, &menu->table, rp_cut_top(&area, 30));
    return height;
}

float rp_menu_height(const rp_menu *menu) {
    return (float)rp_table_page_of(&menu->table).row_count *
               (RP_FONT_MENU + 2 * ROW_PADDING + ROW_GAP) -
           ROW_GAP;
}

const rp_shortcut rp_typing_hints[] = {
    {RP_UI_ACCEPT, SDLK_RETURN, "a", "Done"}, {RP_UI_DOWN, 0, "dpdown", "Letter"},
    {RP_UI_RIGHT, 0, "dpright", "Add"},       {RP_UI_LEFT, 0, "dpleft", "Erase"},
    {RP_UI_BACK, SDLK_ESCAPE, "b", "Cancel"}, {0}};

const rp_shortcut *rp_menu_hints(const rp_menu *menu) {
    static const rp_shortcut by_kind[][4] = {
        [RP_ITEM_BUTTON] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Select"}, RP_BACK_SHORTCUT},
        [RP_ITEM_CHOICE] = {{RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Change"}, RP_BACK_SHORTCUT},
        [RP_ITEM_TEXT] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Type"}, RP_BACK_SHORTCUT},
        [RP_ITEM_NUMBER] = {{RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Change"},
                            {RP_UI_ACCEPT, SDLK_RETURN, "a", "Type"},
                            RP_BACK_SHORTCUT},
        [RP_ITEM_FIXED] = {RP_BACK_SHORTCUT},
    };
    const rp_menu_item *item = rp_menu_selected(menu);
    return menu->typing ? rp_typing_hints : by_kind[item ? item->kind : RP_ITEM_FIXED];
}

int32_t rp_cycle(int32_t value, int step, int32_t min, int32_t max) {
    int64_t next = (int64_t)value + step;
    return next > max ? min : next < min ? max : (int32_t)next;
}
