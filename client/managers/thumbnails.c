#include "managers/thumbnails.h"

#include "core/descriptor.h"
#include "core/offline.h"

enum { SECONDS_IN = 8, USUAL_SEATS = 3 };

/// A slow game gets a picture of an earlier tick, so that the menu is not held up.
static const rp_time time_allowed = 25 * RP_MILLISECOND;

static rp_frame *take_still(const rp_game *game) {
    rp_rules rules = rp_rules_preset(game, 0);
    rp_range seats = rp_mode_seats(game, 0);
    rules.seat_count = (int)rp_clamp(USUAL_SEATS, seats.min, seats.max);
    rp_header header;
    rp_header_init(&header, game, &rules);
    for (int seat = 0; seat < rules.seat_count; seat++) {
        header.players[seat] = rp_player_preset(game, rp_text_of("Bot %d", seat + 1).text, true);
    }
    rp_offline offline = {0};
    if (!rp_recording_start(&offline.recording, game, &header, &(rp_error){""})) return NULL;

    const rp_match *match = &offline.recording.match;
    rp_time until = rp_now() + time_allowed;
    bool goes_on = true;
    while (goes_on && match->tick < SECONDS_IN * header.tick_rate) {
        goes_on = rp_offline_step(&offline) && rp_now() < until;
    }

    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(match, names);
    view.follow = 0;
    rp_frame *frame = rp_frame_create(match, &view, 0);
    rp_offline_free(&offline);
    return frame;
}

void rp_thumbnails_make(rp_thumbnails *thumbnails, const rp_library *library) {
    if (thumbnails->count) return;
    for (int i = 0; i < library->count && thumbnails->count < RP_MAX_THUMBNAILS; i++) {
        const rp_game *game = library->modules[i].game;
        if (i && strcmp(game->name, library->modules[i - 1].game->name) == 0) continue;
        thumbnails->items[thumbnails->count++] = (rp_thumbnail){game, take_still(game)};
    }
}

void rp_thumbnails_free(rp_thumbnails *thumbnails) {
    while (thumbnails->count) rp_frame_destroy(thumbnails->items[--thumbnails->count].frame);
}

void rp_draw_thumbnail(rp_canvas *canvas, rp_rect area, const rp_thumbnail *thumbnail) {
    rp_draw_box(canvas, rp_inset(area, -2, -2), RP_COLOR_RAISED)->radius = 3;
    rp_draw_box(canvas, area, RP_COLOR_BACKGROUND)->radius = 0;
    if (!thumbnail->frame) return;
    rp_canvas small = *canvas;
    small.zoom = RP_CANVAS_HEIGHT / area.height;
    rp_draw_frame(&small, area, thumbnail->frame, NULL);
}
