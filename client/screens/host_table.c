#include "screens/host_table.h"

enum { COLUMNS = 3, PAGE_ROWS = 2 };

static int index_of(rp_cell cell) {
    return cell.y * COLUMNS + cell.x;
}

static bool has_host(const rp_table *table, rp_cell cell) {
    return index_of(cell) < ((const rp_host_table *)table->source)->count;
}

static bool is_in_use(const rp_table *table, rp_cell cell) {
    (void)table;
    return index_of(cell) == 0;
}

/// The ping comes first, since a long name is cut at its end.
static rp_text cell_text(const void *source, rp_cell cell) {
    const rp_host_table *self = source;
    if (index_of(cell) >= self->count) return (rp_text){""};
    const rp_host_ping *host = &self->hosts[index_of(cell)];
    rp_text ping = host->round_trip ? rp_text_of("%d ms", (int)(host->round_trip / RP_MILLISECOND))
                                    : rp_text_of(host->failed ? "Out of reach" : "… ms");
    return rp_text_of("%s  ·  %s", ping.text, host->server.text);
}

void rp_host_table_begin(rp_host_table *hosts) {
    *hosts = (rp_host_table){{cell_text, hosts, 0, COLUMNS, .page_rows = PAGE_ROWS,
                              .limits = {has_host}, .unfocused = true}};
}

void rp_host_table_take(rp_host_table *hosts, const rp_event *event) {
    hosts->hosts = event->data;
    hosts->count = (int)(event->size / sizeof *hosts->hosts);
    if (!has_host(&hosts->table, hosts->table.selected)) hosts->table.selected = (rp_cell){0};
    rp_table_resize(&hosts->table, (hosts->count + COLUMNS - 1) / COLUMNS);
}

const char *rp_host_table_selected(const rp_host_table *hosts) {
    return hosts->hosts[index_of(hosts->table.selected)].server.text;
}

void rp_draw_host_table(rp_canvas *canvas, rp_rect *area, const rp_host_table *hosts) {
    if (!hosts->count) return;
    const rp_table_format *format =
        RP_MERGE(RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED, .font_size = RP_FONT_LIST),
                 RP_STYLE(RP_WHERE(has_host), .fill = RP_COLOR_PANEL),
                 RP_STYLE(RP_WHERE(is_in_use), .color = RP_COLOR_GOOD, .fill = RP_COLOR_RAISED),
                 RP_STYLE(RP_SELECTED_CELL, .color = RP_COLOR_BACKGROUND, .fill = RP_COLOR_ACCENT),
                 RP_SIZE_TO_CONTENT, RP_PADDING(8, 5), RP_WIDTH(RP_ALL, 286),
                 RP_CENTER_TEXT(RP_ALL), RP_GRID(11, 4));
    rp_cut_top(area, rp_draw_table(canvas, &hosts->table, format, *area));
    rp_draw_pager(canvas, &hosts->table, rp_cut_top(area, hosts->table.rows > PAGE_ROWS ? 24 : 12));
}
