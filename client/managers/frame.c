#include "managers/frame.h"

#include <math.h>

static size_t room_for(const rp_game *game, const void *state) {
    return (rp_state_size(game, state) + 7) / 8 * 8;
}

static const void *keep_state(uint8_t **place, const rp_game *game, const void *state) {
    const void *kept = memcpy(*place, state, rp_state_size(game, state));
    *place += room_for(game, state);
    return kept;
}

void rp_match_snapshot_take(rp_match_snapshot *snapshot, const rp_match *match,
                            const rp_view *view) {
    rp_match_copy(&snapshot->match, match);
    rp_view own = rp_match_view(&snapshot->match, snapshot->names);
    snapshot->view = *view;
    snapshot->view.names = own.names;
    snapshot->view.state = own.state;

    const rp_game *game = match->game;
    size_t room = room_for(game, view->previous);
    for (int i = 0; i < view->correction_count; i++) {
        room += room_for(game, view->corrections[i].before) +
                room_for(game, view->corrections[i].after);
    }
    uint8_t *place = rp_buffer_extend(&snapshot->other_states, room);
    snapshot->view.previous = keep_state(&place, game, view->previous);
    for (int i = 0; i < view->correction_count; i++) {
        rp_correction *correction = &snapshot->view.corrections[i];
        correction->before = keep_state(&place, game, correction->before);
        correction->after = keep_state(&place, game, correction->after);
    }
}

rp_frame *rp_frame_create(const rp_match *match, const rp_view *view, rp_time now) {
    rp_frame *frame = RP_NEW(rp_frame);
    rp_match_snapshot_take(&frame->snapshot, match, view);
    frame->made_at = now;
    return frame;
}

static void free_snapshot(rp_match_snapshot *snapshot) {
    rp_match_free(&snapshot->match);
    rp_buffer_free(&snapshot->other_states);
}

void rp_frame_destroy(void *frame) {
    if (!frame) return;
    free_snapshot(&((rp_frame *)frame)->snapshot);
    free_snapshot(&((rp_frame *)frame)->ghost);
    free(frame);
}

void rp_emit_frame(rp_bus *bus, rp_frame *frame) {
    rp_emit_event(bus, rp_event_create(RP_EVENT_FRAME, frame, sizeof *frame, rp_frame_destroy));
}

void rp_draw_frame(rp_canvas *canvas, rp_rect area, const rp_frame *frame, const rp_keys *keys) {
    const rp_game *game = frame->snapshot.match.game;
    if (!game->draw) {
        rp_draw_label(canvas, area, (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED, RP_ALIGN_CENTER},
                      rp_text_of("%s draws nothing here.", game->title).text);
        return;
    }
    rp_view view = frame->snapshot.view;
    const rp_keys *keys_by_seat[RP_MAX_SEATS] = {0};
    for (int person = 0; keys && person < frame->people; person++) {
        keys_by_seat[frame->seats[person]] = &keys[person];
    }
    view.keys = keys_by_seat;
    float seconds = (float)rp_max(0, canvas->now - frame->made_at) / RP_SECOND;
    view.blend = fminf(1, view.blend + seconds * frame->ticks_per_second);
    // A game draws in the window's own units, so that it can keep its pixels whole.
    view.width = roundf(area.width * canvas->zoom);
    view.height = roundf(area.height * canvas->zoom);
    rp_begin_clip(canvas->scene, area.x, area.y, view.width, view.height)->scale =
        (rp_vec2){1 / canvas->zoom, 1 / canvas->zoom};
    rp_match_draw(&frame->snapshot.match, &view, canvas->scene);
    if (frame->ghost.match.state) {
        rp_match_draw_ghost(&frame->ghost.match, frame->ghost.view, &view, canvas->scene);
    }
    rp_end_group(canvas->scene);
}
