// A match on this machine alone: people, bots and perhaps a ghost.
#include "core/descriptor.h"
#include "core/offline.h"
#include "managers/model.h"
#include "managers/recorder.h"
#include "managers/timer.h"

#include <assert.h>

typedef struct offline_match {
    rp_bus *bus;
    rp_offline_config config;
    rp_header header;
    bool shown;
    rp_offline offline; ///< Zeroed if it could not begin.
    size_t logged;
    rp_timer timer;

    rp_timeline *ghost;
    int ghost_seat;
} offline_match;

/// Takes the end record off a match that was left, so that it is unfinished again.
static bool reopen(rp_bytes *file, rp_outline *outline, rp_error *error) {
    rp_record record;
    rp_log_cursor cursor = {.offset = outline->log_offset};
    size_t before_end = cursor.offset;
    while (rp_log_read(*file, &outline->header.layout, &cursor, &record) == RP_WIRE_OK &&
           record.type != RP_RECORD_END) {
        before_end = cursor.offset;
    }
    file->size = before_end;
    return rp_replay_outline(*file, outline, error);
}

static bool begin_recording(offline_match *self, rp_error *error) {
    const rp_game *game = self->config.game;
    if (self->config.beginning == RP_BEGIN_AFRESH) {
        return rp_recording_start(&self->offline.recording, game, &self->header, error);
    }
    if (self->config.beginning == RP_BEGIN_TAKEN_OVER) {
        return rp_offline_take_over(&self->offline, self->config.original, &self->config.takeover,
                                    error);
    }
    rp_bytes file = rp_buffer_bytes(self->config.replay);
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error)) return false;
    // After a crash, the last records are of a tick that was played too.
    uint32_t tick = outline.end.tick + (outline.status == RP_STATUS_LIVE);
    if (self->config.beginning == RP_BEGIN_RERUN) {
        return rp_recording_rerun(&self->offline.recording, game, file, &outline, tick, error);
    }
    return reopen(&file, &outline, error) &&
           rp_recording_resume(&self->offline.recording, game, file, &outline, tick, error);
}

static bool begin_ghost(offline_match *self, rp_error *error) {
    self->ghost = rp_timeline_open(self->config.game, self->config.ghost, 0, error);
    if (!self->ghost) return rp_fail_in(error, "the ghost");
    const rp_match *match = rp_timeline_match(self->ghost);
    if (match->layout.seat_count == 1) return true;
    rp_report report;
    rp_timeline_seek(self->ghost, UINT32_MAX);
    rp_match_report(match, &report);
    for (int seat = match->layout.seat_count; seat-- > 0;) {
        if (report.seats[seat].place == 1) self->ghost_seat = seat;
    }
    return true;
}

static void begin(void *component) {
    offline_match *self = component;
    rp_error error;
    if (!begin_recording(self, &error) || (self->config.ghost.size && !begin_ghost(self, &error))) {
        rp_recording_free(&self->offline.recording);
        RP_EMIT(self->bus, FAILED, &error);
        return;
    }
    self->timer = rp_timer_start(rp_game_tick_rate(self->config.game), rp_now());
}

static bool has_unplayed_input(const offline_match *self) {
    bool waiting = false;
    for (int person = 0; person < RP_MAX_PEOPLE; person++) {
        waiting |= self->offline.latches[person].last || self->offline.latches[person].changed;
    }
    return waiting && self->offline.recording.status == RP_STATUS_LIVE;
}

static void add_ghost(const offline_match *self, rp_frame *frame) {
    uint32_t tick = frame->snapshot.match.tick;
    if (!self->ghost || tick > rp_timeline_length(self->ghost)) return;
    rp_timeline_seek(self->ghost, tick);
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_timeline_view(self->ghost, names);
    view.follow = self->ghost_seat;
    rp_match_snapshot_take(&frame->ghost, rp_timeline_match(self->ghost), &view);
}

static void show(offline_match *self, rp_time now, bool running) {
    const rp_match *match = &self->offline.recording.match;
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_offline_view(&self->offline, names);
    view.blend = running ? rp_timer_blend(&self->timer, now) : 1;
    rp_frame *frame = rp_frame_create(match, &view, now);
    frame->ticks_per_second = running ? (float)self->timer.rate : 0;
    frame->silent = self->config.paused;
    frame->ended = self->offline.recording.status != RP_STATUS_LIVE;
    for (int seat = 0; seat < view.seat_count && frame->people < RP_MAX_PEOPLE; seat++) {
        bool is_person = match->players[seat].name[0] && !match->players[seat].bot;
        if (view.follow == RP_FOLLOW_ALL ? is_person : seat == view.follow)
            frame->seats[frame->people++] = seat;
    }
    add_ghost(self, frame);
    rp_emit_frame(self->bus, frame);
    self->shown = true;
}

static bool is_running(const offline_match *self) {
    return !self->config.paused && self->offline.recording.status == RP_STATUS_LIVE;
}

static rp_time work(void *component, rp_time now) {
    offline_match *self = component;
    if (!self->offline.recording.match.state) return RP_NEVER;
    while (is_running(self) && rp_timer_step(&self->timer, now)) {
        rp_offline_step(&self->offline);
        self->shown = false;
    }
    rp_emit_log(self->bus, rp_buffer_bytes(&self->offline.recording.file), &self->logged);
    if (!self->shown) show(self, now, is_running(self));
    return is_running(self) ? rp_timer_next_step(&self->timer) : RP_NEVER;
}

static void handle(void *component, const rp_event *event) {
    offline_match *self = component;
    if (event->kind == RP_EVENT_CONTROL) {
        const rp_control_event *moved = event->data;
        assert(moved->person >= 0 && moved->person < RP_MAX_PEOPLE);
        rp_latch_set(&self->offline.latches[moved->person], self->config.game, moved->control,
                     moved->value);
    } else {
        self->config.paused = *(const bool *)event->data;
        self->timer = rp_timer_start(rp_game_tick_rate(self->config.game), rp_now());
        self->shown = false;
    }
}

static void finish(void *component) {
    offline_match *self = component;
    if (self->offline.recording.match.state) {
        // A move just before quitting counts.
        while (has_unplayed_input(self)) rp_offline_step(&self->offline);
        rp_recording_abandon(&self->offline.recording);
        rp_bytes file = rp_buffer_bytes(&self->offline.recording.file);
        rp_emit_log(self->bus, file, &self->logged);
        self->config.replay->size = 0;
        rp_buffer_append(self->config.replay, file.data, file.size);
    }
    rp_offline_free(&self->offline);
    rp_timeline_close(self->ghost);
    free(self);
}

void rp_add_offline_match(rp_manager *model, rp_offline_config config) {
    offline_match *self = RP_NEW(offline_match);
    self->bus = rp_manager_bus(model);
    self->config = config;
    if (config.header) self->header = *config.header;
    rp_manager_add(model, (rp_component){self, RP_ON(CONTROL) | RP_ON(PAUSE), handle, work,
                                         .finish = finish, .start = begin});
}
