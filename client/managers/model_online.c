// This machine's seats in a match on a server.
#include "core/latch.h"
#include "managers/model.h"
#include "managers/recorder.h"

typedef struct online_match {
    rp_bus *bus;
    rp_client *client;
    rp_buffer *replay;
    rp_latch latches[RP_MAX_PEOPLE];
    int generation;
    size_t logged;
    rp_client_phase shown_phase;
    int64_t shown_rollbacks;
} online_match;

static void handle(void *component, const rp_event *event) {
    online_match *self = component;
    const rp_control_event *moved = event->data;
    const rp_match *match = rp_client_match(self->client);
    if (match)
        rp_latch_set(&self->latches[moved->person], match->game, moved->control, moved->value);
}

static void play_tick(online_match *self) {
    rp_input inputs[RP_MAX_SEATS] = {0};
    for (int person = 0; person < RP_MAX_PEOPLE; person++) {
        inputs[person] = rp_latch_take(&self->latches[person]);
    }
    rp_client_advance(self->client, inputs);
}

static void emit_log(online_match *self) {
    int generation;
    rp_bytes file = rp_client_replay(self->client, &generation);
    if (generation != self->generation) self->logged = 0;
    self->generation = generation;
    rp_emit_log(self->bus, file, &self->logged);
}

static void show(online_match *self, const rp_match *match, rp_time now) {
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_client_view(self->client, now, names);
    rp_frame *frame = rp_frame_create(match, &view, now);
    self->shown_phase = rp_client_phase_of(self->client);
    if (self->shown_phase == RP_CLIENT_PLAYING) {
        frame->ticks_per_second = (float)rp_client_header(self->client)->tick_rate;
    }
    frame->ended = self->shown_phase == RP_CLIENT_FINISHED;
    frame->silent = self->shown_phase == RP_CLIENT_RECONNECTING;
    const int *seats = rp_client_seats(self->client, &frame->people);
    frame->people = (int)rp_min(frame->people, RP_MAX_PEOPLE);
    for (int person = 0; person < frame->people; person++) frame->seats[person] = seats[person];
    frame->network = rp_client_stats_of(self->client);
    self->shown_rollbacks = frame->network.rollbacks;
    rp_emit_frame(self->bus, frame);
}

static rp_time work(void *component, rp_time now) {
    online_match *self = component;
    bool changed = rp_client_phase_of(self->client) != self->shown_phase ||
                   rp_client_stats_of(self->client).rollbacks != self->shown_rollbacks;
    for (; rp_client_tick_due(self->client, now); changed = true) play_tick(self);
    emit_log(self);
    const rp_match *match = rp_client_match(self->client);
    if (match && changed) show(self, match, now);
    return RP_NEVER; // The session's sleep ends when a tick is due.
}

static void finish(void *component) {
    online_match *self = component;
    rp_bytes file = rp_client_replay(self->client, &self->generation);
    self->replay->size = 0;
    rp_buffer_append(self->replay, file.data, file.size);
    free(self);
}

void rp_add_online_match(rp_manager *model, rp_online_session *session, rp_buffer *replay) {
    online_match *self = RP_NEW(online_match);
    self->bus = rp_manager_bus(model);
    self->client = session->client;
    self->replay = replay;
    rp_manager_add(model, (rp_component){self, RP_ON(CONTROL), handle, work, .finish = finish});
}
