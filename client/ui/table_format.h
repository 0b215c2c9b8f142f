// A table's format, composed from small steps. Each refines the style, the size or the position of
// some cells, and RP_MERGE makes one format of several:
//
//     RP_MERGE(RP_STYLE(RP_ALL, .font_size = 18),
//              RP_IF(RP_SELECTED_ROW, RP_STYLE(RP_ALL, .fill = gold), RP_INDENT(RP_ALL, 8)),
//              RP_SIZE_TO_CONTENT, RP_PADDING(12, 6), RP_ALIGN_COLUMNS, RP_GRID(0, 4))
#pragma once

#include "ui/canvas.h"
#include "ui/table.h"

/// What is left 0 stays as it was.
typedef struct rp_style {
    rp_color color, fill;
    float font_size;
    bool focused; ///< Such cells, which must be neighbours, get the ring of rp_draw_focus().
} rp_style;

typedef struct rp_cell_view {
    rp_cell cell;
    rp_text text;
    rp_style style;
    rp_rect box;
    float padding, indent; ///< Between the box's sides and the text, and more on the left.
    rp_align align;
    bool excluded; ///< By an RP_IF that is being applied.
} rp_cell_view;

enum { RP_MAX_VIEW_CELLS = 192 };

/// The header and the current page, row by row, with a format applied.
typedef struct rp_table_view {
    const rp_table *table;
    const rp_canvas *canvas;
    rp_rect area;
    int count;
    rp_cell_view cells[RP_MAX_VIEW_CELLS];
} rp_table_view;

typedef struct rp_selector {
    rp_limit *test;  ///< NULL passes every cell.
    int column, row; ///< Plus 1, so that 0 is any.
} rp_selector;

typedef struct rp_table_format {
    /// Called for each cell that `where` selects, in order.
    void (*apply)(const struct rp_table_format *format, rp_table_view *view, rp_cell_view *cell);
    rp_selector where;
    rp_style style;
    rp_vec2 amount;
    rp_align align;
    /// In place of `apply`, a list of formats to apply in turn, where `where` selects and
    /// elsewhere.
    const struct rp_table_format *const *parts, *const *otherwise;
} rp_table_format;

// clang-format off
// Selectors.
rp_limit rp_in_header, rp_in_selected_row, rp_in_selected_cell, rp_in_odd_row;
#define RP_ALL {0}
#define RP_ROW(index) {.row = (index) + 1}
#define RP_COLUMN(index) {.column = (index) + 1}
#define RP_FIRST_CELL {NULL, 1, 1}
#define RP_WHERE(function) {.test = (function)}
#define RP_HEADER RP_WHERE(rp_in_header)
#define RP_SELECTED_ROW RP_WHERE(rp_in_selected_row)
#define RP_SELECTED_CELL RP_WHERE(rp_in_selected_cell)
#define RP_ODD_ROWS RP_WHERE(rp_in_odd_row)

// NOLINTBEGIN(bugprone-macro-parentheses): a selector is a braced list.
#define RP_FORMAT(...) (&(const rp_table_format){__VA_ARGS__})
#define RP_FORMATS(...) (const rp_table_format *const[]){__VA_ARGS__, NULL}
#define RP_MERGE(...) RP_FORMAT(.parts = RP_FORMATS(__VA_ARGS__))
#define RP_IF(selector, then, other) \
    RP_FORMAT(.where = selector, .parts = RP_FORMATS(then), .otherwise = RP_FORMATS(other))

typedef void rp_format_step(const rp_table_format *format, rp_table_view *view, rp_cell_view *cell);

// Style.
rp_format_step rp_apply_style;
#define RP_STYLE(selector, ...) RP_FORMAT(rp_apply_style, selector, {__VA_ARGS__})

// Size.
rp_format_step rp_size_to_content, rp_set_width, rp_pad, rp_align_columns, rp_stretch;
#define RP_SIZE_TO_CONTENT RP_FORMAT(rp_size_to_content)
#define RP_WIDTH(selector, width) RP_FORMAT(rp_set_width, selector, .amount = {width})
#define RP_PADDING(x, y) RP_FORMAT(rp_pad, .amount = {x, y})
#define RP_ALIGN_COLUMNS RP_FORMAT(rp_align_columns)
/// Widens or narrows cells until their rows are as wide as the area.
#define RP_STRETCH(selector) RP_FORMAT(rp_stretch, selector)

// Position.
rp_format_step rp_place_in_list, rp_place_in_grid, rp_indent, rp_align_text;
/// One cell under another, with a gap between them.
#define RP_LIST_WITH_GAP(gap) RP_FORMAT(rp_place_in_list, .amount = {0, gap})
/// In rows and columns, with gaps between them.
#define RP_GRID(gap_x, gap_y) RP_FORMAT(rp_place_in_grid, .amount = {gap_x, gap_y})
#define RP_INDENT(selector, x) RP_FORMAT(rp_indent, selector, .amount = {x})
#define RP_CENTER_TEXT(selector) RP_FORMAT(rp_align_text, selector, .align = RP_ALIGN_CENTER)
#define RP_RIGHT_TEXT(selector) RP_FORMAT(rp_align_text, selector, .align = RP_ALIGN_RIGHT)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

void rp_table_view_of(rp_table_view *view, const rp_canvas *canvas, const rp_table *table,
                      const rp_table_format *format, rp_rect area);

/// Draws the cells, each as a hotspot, and returns their height. Neighbours of one fill are one
/// box.
float rp_draw_table_view(rp_canvas *canvas, const rp_table_view *view);

/// Both of the above.
float rp_draw_table(rp_canvas *canvas, const rp_table *table, const rp_table_format *format,
                    rp_rect area);

/// The colours and row height of the application's lists. Merge it before widths and a position.
extern const rp_table_format *const rp_list_format;
