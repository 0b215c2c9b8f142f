#include "managers/thumbnails.h"

#include "core/descriptor.h"
#include "core/offline.h"
#include "managers/timer.h"

enum { SECONDS_IN = 8, PREVIEW_SECONDS = 10, USUAL_SEATS = 3 };

/// A slow game gets a picture of an earlier tick, so that the menu is not held up.
static const rp_time time_allowed = 25 * RP_MILLISECOND;

/// Begins a match of bots, and plays until there is something to see.
static bool begin_match(rp_offline *offline, const rp_game *game, int mode) {
    rp_rules rules = rp_rules_preset(game, mode);
    rp_range seats = rp_mode_seats(game, mode);
    rules.seat_count = (int)rp_clamp(USUAL_SEATS, seats.min, seats.max);
    rp_header header;
    rp_header_init(&header, game, &rules);
    for (int seat = 0; seat < rules.seat_count; seat++) {
        header.players[seat] = rp_player_preset(game, rp_text_of("Bot %d", seat + 1).text, true);
    }
    if (!rp_recording_start(&offline->recording, game, &header, &(rp_error){""})) return false;

    rp_time until = rp_now() + time_allowed;
    bool goes_on = true;
    while (goes_on && offline->recording.match.tick < SECONDS_IN * header.tick_rate) {
        goes_on = rp_offline_step(offline) && rp_now() < until;
    }
    return true;
}

static rp_frame *frame_of(const rp_offline *offline) {
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(&offline->recording.match, names);
    view.follow = 0;
    return rp_frame_create(&offline->recording.match, &view, 0);
}

static rp_frame *take_still(const rp_game *game) {
    rp_offline offline = {0};
    rp_frame *frame = begin_match(&offline, game, 0) ? frame_of(&offline) : NULL;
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

const rp_frame *rp_still_of(const rp_thumbnails *thumbnails, const rp_game *game) {
    for (int i = 0; i < thumbnails->count; i++) {
        if (thumbnails->items[i].game == game) return thumbnails->items[i].frame;
    }
    return NULL;
}

void rp_thumbnails_free(rp_thumbnails *thumbnails) {
    while (thumbnails->count) rp_frame_destroy(thumbnails->items[--thumbnails->count].frame);
}

typedef struct previewer {
    rp_bus *bus;
    rp_offline offline;
    rp_timer timer;
    int64_t ticks_left;
} previewer;

static void begin_preview(void *component, const rp_event *event) {
    previewer *self = component;
    const rp_preview *wanted = event->data;
    const uint32_t rate = rp_game_tick_rate(wanted->game);
    rp_offline_free(&self->offline);
    self->ticks_left = 0;
    if (!begin_match(&self->offline, wanted->game, wanted->mode)) return;
    if (wanted->game->bot) self->ticks_left = (int64_t)PREVIEW_SECONDS * rate;
    self->timer = rp_timer_start(rate, rp_now());
    rp_emit_frame(self->bus, frame_of(&self->offline));
}

static rp_time play_preview(void *component, rp_time now) {
    previewer *self = component;
    const int64_t before = self->ticks_left;
    while (self->ticks_left && rp_timer_step(&self->timer, now)) {
        self->ticks_left = rp_offline_step(&self->offline) ? self->ticks_left - 1 : 0;
    }
    if (self->ticks_left != before) rp_emit_frame(self->bus, frame_of(&self->offline));
    return self->ticks_left ? rp_timer_next_step(&self->timer) : RP_NEVER;
}

static void finish_preview(void *component) {
    rp_offline_free(&((previewer *)component)->offline);
    free(component);
}

void rp_add_previewer(rp_bus *bus) {
    previewer *self = RP_NEW(previewer);
    self->bus = bus;
    rp_manager_add(rp_bus_add_manager(bus, RP_OWN_THREAD),
                   (rp_component){self, RP_ON(PREVIEW), begin_preview, play_preview,
                                  .finish = finish_preview});
}

void rp_draw_thumbnail(rp_canvas *canvas, rp_rect area, const rp_frame *frame) {
    rp_draw_card(canvas, area, RP_COLOR_STAGE);
    if (!frame) return;
    area = rp_inset(area, 5, 5);
    rp_canvas small = *canvas;
    small.zoom = RP_CANVAS_HEIGHT / area.height;
    rp_draw_frame(&small, area, frame, NULL);
}
