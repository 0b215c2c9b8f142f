// The one widget behind every menu and list: a matrix of texts, a selection in it, and pages.
// How it looks is a separate matter: see table_format.h.
#pragma once

#include "ui/text.h"

typedef struct rp_table rp_table;

/// Whether the selection may rest on `cell`, whose `x` is the column and `y` the row.
typedef bool rp_limit(const rp_table *table, rp_cell cell);
rp_limit rp_never_the_header, rp_first_column_only;

enum { RP_MAX_LIMITS = 4 };

struct rp_table {
    /// The matrix. Only the visible page is ever asked for, so its length costs nothing.
    rp_text (*text)(const void *source, rp_cell cell);
    const void *source;
    int rows, columns;
    bool has_header; ///< Row 0 then heads every page.
    int page_rows;   ///< Besides the header; 0 for one page.

    rp_limit *limits[RP_MAX_LIMITS]; ///< All must allow a cell.
    rp_cell selected;
    bool unfocused; ///< The selection is not shown.
};

/// Sets the number of rows, and keeps the selection on the nearest cell that the limits allow.
void rp_table_resize(rp_table *table, int rows);

/// False if the limits allow no cell.
bool rp_table_has_selection(const rp_table *table);

/// Moves the selection as the action says. Returns whether the action is for the selected cell:
/// false if it was aimed elsewhere, or if there is no selection.
bool rp_table_update(rp_table *table, const rp_ui_action *action);

/// Gives the focus to one of two tables that lie one above the other: to the one that the mouse
/// aims at, or across the edge between them. Returns whether that is all that the action does.
bool rp_table_pass_focus(rp_table *upper, rp_table *lower, const rp_ui_action *action);

typedef struct rp_table_page {
    int first_row, row_count; ///< Without the header.
    int number, total;        ///< Counted from 1.
} rp_table_page;

/// The page that the selection is on.
rp_table_page rp_table_page_of(const rp_table *table);
