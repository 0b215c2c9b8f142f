#include "screens/network_bar.h"

#include "ui/page.h"

#include <inttypes.h>

enum { OFFLINE_FIGURES = 2, SPECTATOR_FIGURES = 3, HEIGHT = 44 };

void rp_draw_network_bar(rp_canvas *canvas, rp_rect *stage, const rp_frame *frame, bool online) {
    const rp_client_stats *stats = &frame->network;
    const rp_figure figures[] = {
        {"Frames", rp_text_of("%.0f a second", canvas->fps)},
        {"Tick", rp_text_of("%u", frame->snapshot.match.tick)},
        {"Ping", rp_text_of("%.0f ms", (double)stats->round_trip / RP_MILLISECOND)},
        {"Loss", rp_text_of("%.1f%%", stats->loss * 100)},
        {"Rollback", rp_text_of("%d ticks", stats->rollback_ticks)},
        {"Predicted", rp_text_of("%d ticks", stats->lead_ticks)},
        {"Late presses", rp_text_of("%" PRId64, stats->presses_late)},
        {"Desyncs", rp_text_of("%" PRId64, stats->desyncs)},
    };
    const int count = !online         ? OFFLINE_FIGURES
                      : frame->people ? RP_COUNT(figures)
                                      : SPECTATOR_FIGURES;
    const rp_rect bar = rp_cut_top(stage, HEIGHT);
    rp_draw_box(canvas, bar, RP_COLOR_PANEL)->radius = 0;
    rp_draw_figures(canvas, rp_inset(bar, 20, 4), figures, count, RP_FONT_SMALL + 1);
}
