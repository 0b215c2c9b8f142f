#include "ui/table_format.h"

#include <math.h>

bool rp_in_header(const rp_table *table, rp_cell cell) {
    return !rp_never_the_header(table, cell);
}

bool rp_in_selected_row(const rp_table *table, rp_cell cell) {
    return !table->unfocused && cell.y == table->selected.y && rp_table_has_selection(table);
}

bool rp_in_selected_cell(const rp_table *table, rp_cell cell) {
    return rp_in_selected_row(table, cell) && cell.x == table->selected.x;
}

bool rp_in_odd_row(const rp_table *table, rp_cell cell) {
    (void)table;
    return cell.y % 2;
}

void rp_apply_style(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)view;
    if (format->style.color) cell->style.color = format->style.color;
    if (format->style.fill) cell->style.fill = format->style.fill;
    if (format->style.font_size > 0) cell->style.font_size = format->style.font_size;
    cell->style.focused |= format->style.focused;
}

void rp_size_to_content(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)format;
    cell->box.width = rp_text_width(view->canvas, cell->text.text, cell->style.font_size);
    cell->box.height = cell->style.font_size;
}

void rp_set_width(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)view;
    cell->box.width = format->amount.x;
}

void rp_pad(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)view;
    cell->padding += format->amount.x;
    cell->box.width += 2 * format->amount.x;
    cell->box.height += 2 * format->amount.y;
}

void rp_align_columns(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)format;
    for (int i = cell->cell.x; i < view->count; i += view->table->columns) {
        cell->box.width = fmaxf(cell->box.width, view->cells[i].box.width);
    }
}

void rp_stretch(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)format;
    const rp_cell_view *row = cell - cell->cell.x;
    float spare = view->area.width;
    for (int column = 0; column < view->table->columns; column++) spare -= row[column].box.width;
    cell->box.width = fmaxf(0, cell->box.width + spare);
}

void rp_place_in_list(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    cell->box.x = view->area.x;
    cell->box.y = cell == view->cells ? view->area.y
                                      : cell[-1].box.y + cell[-1].box.height + format->amount.y;
}

void rp_place_in_grid(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    if (cell->cell.x == 0) {
        rp_place_in_list(format, view, cell);
    } else {
        cell->box.x = cell[-1].box.x + cell[-1].box.width + format->amount.x;
        cell->box.y = cell[-1].box.y;
    }
}

void rp_indent(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)view;
    cell->indent += format->amount.x;
}

void rp_align_text(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell) {
    (void)view;
    cell->align = format->align;
}

static bool selects(rp_selector selector, const rp_table *table, rp_cell cell) {
    return (!selector.column || selector.column == cell.x + 1) &&
           (!selector.row || selector.row == cell.y + 1) &&
           (!selector.test || selector.test(table, cell));
}

static void apply(const rp_table_format *format, rp_table_view *view);

/// Applies `parts` to the cells for which the selector gives `wanted`.
static void apply_parts(const rp_table_format *const *parts, rp_selector where, bool wanted,
                        rp_table_view *view) {
    bool was_excluded[RP_MAX_VIEW_CELLS] = {0};
    for (int i = 0; i < view->count; i++) {
        rp_cell_view *cell = &view->cells[i];
        was_excluded[i] = cell->excluded;
        cell->excluded |= selects(where, view->table, cell->cell) != wanted;
    }
    for (; parts && *parts; parts++) apply(*parts, view);
    for (int i = 0; i < view->count; i++) view->cells[i].excluded = was_excluded[i];
}

static void apply(const rp_table_format *format, rp_table_view *view) {
    if (format->parts) apply_parts(format->parts, format->where, true, view);
    if (format->otherwise) apply_parts(format->otherwise, format->where, false, view);
    for (int i = 0; format->apply && i < view->count; i++) {
        rp_cell_view *cell = &view->cells[i];
        if (!cell->excluded && selects(format->where, view->table, cell->cell)) {
            format->apply(format, view, cell);
        }
    }
}

static void add_row(rp_table_view *view, int row) {
    const rp_table *table = view->table;
    if (view->count + table->columns > RP_MAX_VIEW_CELLS) return;
    for (rp_cell cell = {0, row}; cell.x < table->columns; cell.x++) {
        view->cells[view->count++] =
            (rp_cell_view){cell, table->text(table->source, cell),
                           .style = {.color = RP_COLOR_TEXT, .font_size = RP_FONT_LIST}};
    }
}

void rp_table_view_of(rp_table_view *view, const rp_canvas *canvas, const rp_table *table,
                      const rp_table_format *format, rp_rect area) {
    view->table = table;
    view->canvas = canvas;
    view->area = area;
    view->count = 0;
    rp_table_page page = rp_table_page_of(table);
    if (table->has_header) add_row(view, 0);
    for (int i = 0; i < page.row_count; i++) add_row(view, page.first_row + i);
    apply(format, view);
}

static void draw_fills(rp_canvas *canvas, const rp_cell_view *cells, int count) {
    for (int i = 0; i < count;) {
        rp_rect run = cells[i].box;
        rp_color fill = cells[i].style.fill;
        for (i++; i < count && cells[i].style.fill == fill &&
                  fabsf(cells[i].box.x - run.x - run.width) < 0.5F;
             i++) {
            run.width += cells[i].box.width;
        }
        if (fill) rp_draw_box(canvas, run, fill);
    }
}

static void draw_cell(rp_canvas *canvas, const rp_table *table, const rp_cell_view *cell) {
    rp_rect inside = rp_inset(cell->box, cell->padding, 0);
    rp_cut_left(&inside, cell->indent);
    rp_draw_label(canvas, inside, (rp_pen){cell->style.font_size, cell->style.color, cell->align},
                  cell->text.text);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){cell->box, RP_UI_ACCEPT, table, cell->cell});
}

float rp_draw_table_view(rp_canvas *canvas, const rp_table_view *view) {
    const int columns = view->table->columns;
    float bottom = view->area.y;
    rp_rect focus = {0};
    int focused_row = 0;
    for (int row = 0; row * columns < view->count; row++) {
        const rp_cell_view *cells = view->cells + (ptrdiff_t)row * columns;
        rp_begin_entrance(canvas, row);
        draw_fills(canvas, cells, columns);
        for (const rp_cell_view *cell = cells; cell < cells + columns; cell++) {
            draw_cell(canvas, view->table, cell);
            bottom = cell->box.y + cell->box.height;
            if (!cell->style.focused) continue;
            if (focus.height == 0) focus = cell->box;
            focus.width = cell->box.x + cell->box.width - focus.x;
            focused_row = row;
        }
        rp_end_group(canvas->scene);
    }
    if (focus.height > 0) {
        rp_begin_entrance(canvas, focused_row);
        rp_draw_focus(canvas, focus);
        rp_end_group(canvas->scene);
    }
    return bottom - view->area.y;
}

float rp_draw_table(rp_canvas *canvas, const rp_table *table, const rp_table_format *format,
                    rp_rect area) {
    rp_table_view view;
    rp_table_view_of(&view, canvas, table, format, area);
    return rp_draw_table_view(canvas, &view);
}

const rp_table_format *const rp_list_format =
    RP_MERGE(RP_STYLE(RP_ODD_ROWS, .fill = RP_COLOR_PANEL),
             RP_STYLE(RP_SELECTED_ROW, .color = RP_COLOR_TEXT, .focused = true),
             RP_STYLE(RP_HEADER, .color = RP_COLOR_MUTED, .font_size = RP_FONT_SMALL),
             RP_SIZE_TO_CONTENT, RP_PADDING(12, 8));
