#include "ui/scrub_bar.h"

#include "core/timeline.h"

enum { TRACK_HEIGHT = 5, MARK_WIDTH = 2, MARK_HEIGHT = 6, KNOB_RADIUS = 7 };

static float place_of(const rp_scrub_bar *bar, rp_rect track, uint32_t tick) {
    return bar->length ? track.width * (float)rp_min(tick, bar->length) / (float)bar->length : 0;
}

void rp_draw_scrub_bar(rp_canvas *canvas, rp_rect area, const rp_scrub_bar *bar) {
    rp_rect track = rp_centered(area, area.width, TRACK_HEIGHT), played = track;
    played.width = place_of(bar, track, bar->tick);
    rp_draw_box(canvas, track, RP_COLOR_RAISED)->radius = TRACK_HEIGHT / 2.0F;
    rp_draw_box(canvas, played, RP_COLOR_ACCENT)->radius = TRACK_HEIGHT / 2.0F;

    float free_from = 0; // However many marks there are, no two are drawn on one spot.
    for (const rp_mark *mark = bar->marks; mark < bar->marks + bar->mark_count; mark++) {
        float x = place_of(bar, track, mark->tick);
        if (x < free_from) continue;
        free_from = x + MARK_WIDTH + 1;
        rp_color color = mark->kind == RP_MARK_ABSENT   ? RP_COLOR_BAD
                         : mark->kind == RP_MARK_JOINED ? RP_COLOR_GOOD
                                                        : RP_COLOR_MUTED;
        rp_draw_rect(canvas->scene, track.x + x - MARK_WIDTH / 2.0F, track.y - MARK_HEIGHT - 2,
                     MARK_WIDTH, MARK_HEIGHT, color);
    }
    rp_draw_circle(canvas->scene, track.x + played.width, track.y + TRACK_HEIGHT / 2.0F,
                   KNOB_RADIUS, RP_COLOR_TEXT);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){area, bar->action, .drags = true});
}
