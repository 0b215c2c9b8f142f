#include "screens/network_overlay.h"

#include "ui/table_format.h"

#include <inttypes.h>

enum { OFFLINE_ROWS = 2, SPECTATOR_ROWS = 3, ROW_HEIGHT = 19, MARGIN = 12 };

static rp_text cell_text(const void *source, rp_cell cell) {
    return ((const rp_text *)source)[cell.y * 2 + cell.x];
}

static const rp_table_format *const format =
    RP_MERGE(RP_STYLE(RP_ALL, .font_size = RP_FONT_SMALL),
             RP_STYLE(RP_COLUMN(0), .color = RP_COLOR_MUTED), RP_SIZE_TO_CONTENT, RP_PADDING(4, 3),
             RP_STRETCH(RP_COLUMN(1)), RP_RIGHT_TEXT(RP_COLUMN(1)), RP_GRID(0, 0));

void rp_draw_network_overlay(rp_canvas *canvas, const rp_frame *frame, bool online) {
    const rp_client_stats *stats = &frame->network;
    const rp_text texts[] = {
        {"Frames"},       rp_text_of("%.0f a second", canvas->fps),
        {"Tick"},         rp_text_of("%u", frame->snapshot.match.tick),
        {"Ping"},         rp_text_of("%.0f ms", (double)stats->round_trip / RP_MILLISECOND),
        {"Loss"},         rp_text_of("%.1f%%", stats->loss * 100),
        {"Rollback"},     rp_text_of("%d ticks", stats->rollback_ticks),
        {"Predicted"},    rp_text_of("%d ticks", stats->lead_ticks),
        {"Late presses"}, rp_text_of("%" PRId64, stats->presses_late),
        {"Desyncs"},      rp_text_of("%" PRId64, stats->desyncs),
    };
    int online_rows =
        frame->snapshot.view.role == RP_ROLE_PLAYER ? RP_COUNT(texts) / 2 : SPECTATOR_ROWS;
    const rp_table table = {cell_text, texts, online ? online_rows : OFFLINE_ROWS, 2};
    rp_rect plate = {MARGIN, MARGIN, 190, (float)table.rows * ROW_HEIGHT + 12};
    rp_draw_box(canvas, plate, rp_fade(RP_COLOR_PANEL, 0.9F));
    rp_draw_table(canvas, &table, format, rp_inset(plate, 6, 6));
}
