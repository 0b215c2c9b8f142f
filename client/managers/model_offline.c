// A match on this machine alone: people, bots and perhaps a ghost.
#include "core/bot.h"
#include "core/descriptor.h"
#include "core/latch.h"
#include "core/recording.h"
#include "managers/model.h"
#include "managers/recorder.h"
#include "managers/timer.h"

typedef struct offline_match {
    rp_crew *crew;
    rp_offline_config config;
    rp_header header;
    bool begun, shown;
    rp_recording recording; ///< Zeroed if it could not begin.
    void *previous;
    size_t logged;
    rp_timer timer;

    rp_latch latches[RP_MAX_PEOPLE];
    rp_bot bots[RP_MAX_SEATS];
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
        return rp_recording_start(&self->recording, game, &self->header, error);
    }
    rp_bytes file = rp_buffer_bytes(self->config.replay);
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error)) return false;
    // After a crash, the last records are of a tick that was played too.
    uint32_t tick = outline.end.tick + (outline.status == RP_STATUS_LIVE);
    if (self->config.beginning == RP_BEGIN_RERUN) {
        return rp_recording_rerun(&self->recording, game, file, &outline, tick, error);
    }
    return reopen(&file, &outline, error) &&
           rp_recording_resume(&self->recording, game, file, &outline, tick, error);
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

static void begin(offline_match *self) {
    rp_error error;
    self->begun = true;
    if (!begin_recording(self, &error) || (self->config.ghost.size && !begin_ghost(self, &error))) {
        rp_recording_free(&self->recording);
        RP_EMIT(self->crew, FAILED, &error);
        return;
    }
    self->previous = rp_duplicate(self->recording.match.state, self->config.game->state_size);
    self->timer = rp_timer_start(rp_game_tick_rate(self->config.game), rp_now());
}

static bool is_a_persons(const rp_match *match, int seat) {
    return match->players[seat].name[0] && !match->players[seat].bot;
}

static void play_tick(offline_match *self) {
    const rp_match *match = &self->recording.match;
    for (int seat = 0, person = 0; seat < match->layout.seat_count; seat++) {
        rp_input input = is_a_persons(match, seat) && person < RP_MAX_PEOPLE
                             ? rp_latch_take(&self->latches[person++])
                             : rp_bot_play(&self->bots[seat], match, seat);
        rp_recording_set_input(&self->recording, seat, &input);
    }
    memcpy(self->previous, match->state, match->game->state_size);
    rp_recording_step(&self->recording);
    self->shown = false;
}

static bool has_unplayed_input(const offline_match *self) {
    bool waiting = false;
    for (int person = 0; person < RP_MAX_PEOPLE; person++) {
        waiting |= self->latches[person].last || self->latches[person].changed;
    }
    return waiting && self->recording.status == RP_STATUS_LIVE;
}

static int seat_to_follow(const rp_match *match) {
    int followed = RP_FOLLOW_ALL, people = 0;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (is_a_persons(match, seat)) followed = people++ ? RP_FOLLOW_ALL : seat;
    }
    return followed;
}

static void add_ghost(const offline_match *self, rp_frame *frame) {
    uint32_t tick = frame->pose.match.tick;
    if (!self->ghost || tick > rp_timeline_length(self->ghost)) return;
    rp_timeline_seek(self->ghost, tick);
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_timeline_view(self->ghost, names);
    view.follow = self->ghost_seat;
    rp_pose_capture(&frame->ghost, rp_timeline_match(self->ghost), &view);
}

static void show(offline_match *self, rp_time now, bool running) {
    const rp_match *match = &self->recording.match;
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(match, names);
    view.role = RP_ROLE_PLAYER;
    view.follow = seat_to_follow(match);
    view.previous = self->previous;
    view.blend = running ? rp_timer_blend(&self->timer, now) : 1;
    rp_frame *frame = rp_frame_create(match, &view, now);
    frame->ticks_per_second = running ? (float)self->timer.rate : 0;
    frame->silent = self->config.paused;
    frame->ended = self->recording.status != RP_STATUS_LIVE;
    add_ghost(self, frame);
    rp_emit_frame(self->crew, frame);
    self->shown = true;
}

static bool is_running(const offline_match *self) {
    return !self->config.paused && self->recording.status == RP_STATUS_LIVE;
}

static rp_time work(void *component, rp_time now) {
    offline_match *self = component;
    if (!self->begun) begin(self);
    if (!self->recording.match.state) return RP_NEVER;
    while (is_running(self) && rp_timer_step(&self->timer, now)) play_tick(self);
    rp_emit_log(self->crew, rp_buffer_bytes(&self->recording.file), &self->logged);
    if (!self->shown) show(self, now, is_running(self));
    return is_running(self) ? rp_timer_next_step(&self->timer) : RP_NEVER;
}

static void handle(void *component, const rp_event *event) {
    offline_match *self = component;
    if (event->kind == RP_EVENT_CONTROL) {
        const rp_control_event *moved = event->data;
        rp_latch_set(&self->latches[moved->person], self->config.game, moved->control,
                     moved->value);
    } else {
        self->config.paused = *(const bool *)event->data;
        self->timer = rp_timer_start(rp_game_tick_rate(self->config.game), rp_now());
        self->shown = false;
    }
}

static void finish(void *component) {
    offline_match *self = component;
    if (self->recording.match.state) {
        while (has_unplayed_input(self)) play_tick(self); // A move just before quitting counts.
        rp_recording_abandon(&self->recording);
        rp_bytes file = rp_buffer_bytes(&self->recording.file);
        rp_emit_log(self->crew, file, &self->logged);
        self->config.replay->size = 0;
        rp_buffer_append(self->config.replay, file.data, file.size);
    }
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&self->bots[seat]);
    rp_recording_free(&self->recording);
    rp_timeline_close(self->ghost);
    free(self->previous);
    free(self);
}

void rp_add_offline_match(rp_manager *model, rp_offline_config config) {
    offline_match *self = RP_NEW(offline_match);
    self->crew = rp_manager_crew(model);
    self->config = config;
    if (config.header) self->header = *config.header;
    rp_manager_add(
        model, (rp_component){self, RP_ON(CONTROL) | RP_ON(PAUSE), handle, work, .finish = finish});
}
