#include "ui/table.h"

bool rp_never_the_header(const rp_table *table, rp_cell cell) {
    return cell.y >= table->has_header;
}

bool rp_first_column_only(const rp_table *table, rp_cell cell) {
    (void)table;
    return cell.x == 0;
}

static bool contains(const rp_table *table, rp_cell cell) {
    return cell.x >= 0 && cell.x < table->columns && cell.y >= 0 && cell.y < table->rows;
}

static bool allows(const rp_table *table, rp_cell cell) {
    bool allowed = contains(table, cell);
    for (int i = 0; allowed && i < RP_MAX_LIMITS && table->limits[i]; i++) {
        allowed = table->limits[i](table, cell);
    }
    return allowed;
}

static bool select_if_allowed(rp_table *table, rp_cell cell) {
    if (!allows(table, cell)) return false;
    table->selected = cell;
    return true;
}

/// Selects the first allowed cell from `cell` on, if there is one in that direction.
static bool seek(rp_table *table, rp_cell cell, int across, int down) {
    for (; contains(table, cell); cell.x += across, cell.y += down) {
        if (select_if_allowed(table, cell)) return true;
    }
    return false;
}

static void step(rp_table *table, int across, int down) {
    seek(table, (rp_cell){table->selected.x + across, table->selected.y + down}, across, down);
}

static void go_to_row(rp_table *table, int row) {
    rp_cell cell = {table->selected.x, (int)rp_max(0, rp_min(row, table->rows - 1))};
    if (!seek(table, cell, 0, 1)) seek(table, cell, 0, -1);
}

static int page_rows(const rp_table *table) {
    return table->page_rows ? table->page_rows : (int)rp_max(1, table->rows);
}

void rp_table_resize(rp_table *table, int rows) {
    table->rows = rows;
    go_to_row(table, table->selected.y);
}

bool rp_table_has_selection(const rp_table *table) {
    return allows(table, table->selected);
}

bool rp_table_update(rp_table *table, const rp_ui_action *action) {
    rp_cell selected = table->selected;
    if (action->table) {
        return action->table == table &&
               (select_if_allowed(table, action->cell) ||
                select_if_allowed(table, (rp_cell){selected.x, action->cell.y}));
    }
    switch (action->kind) {
    case RP_UI_UP: step(table, 0, -1); break;
    case RP_UI_DOWN: step(table, 0, 1); break;
    case RP_UI_LEFT: step(table, -1, 0); break;
    case RP_UI_RIGHT: step(table, 1, 0); break;
    case RP_UI_PAGE_UP: go_to_row(table, selected.y - page_rows(table)); break;
    case RP_UI_PAGE_DOWN: go_to_row(table, selected.y + page_rows(table)); break;
    case RP_UI_FIRST: go_to_row(table, 0); break;
    case RP_UI_LAST: go_to_row(table, table->rows - 1); break;
    default: break;
    }
    return rp_table_has_selection(table);
}

static bool is_at_edge(const rp_table *table, int down) {
    rp_table moved = *table;
    step(&moved, 0, down);
    return moved.selected.y == table->selected.y;
}

bool rp_table_pass_focus(rp_table *upper, rp_table *lower, const rp_ui_action *action) {
    bool was_below = upper->unfocused, below = was_below;
    if (action->table == upper || action->table == lower) below = action->table == lower;
    if (action->kind == RP_UI_DOWN && is_at_edge(upper, 1)) below = true;
    if (action->kind == RP_UI_UP && is_at_edge(lower, -1)) below = false;
    upper->unfocused = below && rp_table_has_selection(lower);
    lower->unfocused = !upper->unfocused;
    return !action->table && upper->unfocused != was_below;
}

rp_table_page rp_table_page_of(const rp_table *table) {
    int size = page_rows(table), body = (int)rp_max(0, table->rows - table->has_header);
    int index = (int)rp_max(0, table->selected.y - table->has_header) / size;
    return (rp_table_page){.first_row = table->has_header + index * size,
                           .row_count = (int)rp_clamp(body - index * size, 0, size),
                           .number = index + 1,
                           .total = (int)rp_max(1, (body + size - 1) / size)};
}
