#include "screens/screen.h"

enum { UPDATES_PER_SECOND = 60 };

struct rp_running_screen {
    const rp_screen *screen;
    rp_app_context *context;
    void *state, *before;
    rp_event *latest[RP_EVENT_KIND_COUNT];
    rp_timer timer;
    bool leaving;
};

void rp_settings_changed(rp_app_context *context, bool succeeded, const rp_error *error) {
    rp_emit(context->bus, RP_EVENT_SETTINGS, NULL, 0);
    if (!succeeded) rp_display_notify(&context->display, error, true);
}

void rp_copy_to_clipboard(rp_app_context *context, const char *what, const char *text) {
    rp_error words;
    bool failed = SDL_SetClipboardText(text) != 0;
    rp_error_set(&words, "%s is copied", what);
    if (failed) rp_error_set(&words, "cannot copy %s: %s", what, SDL_GetError());
    rp_display_notify(&context->display, &words, failed);
}

void rp_toggle_full_screen(rp_app_context *context) {
    bool wanted = !context->settings.full_screen;
    rp_error error;
    rp_display_set_full_screen(&context->display, wanted);
    rp_settings_changed(context, rp_settings_set_full_screen(&context->settings, wanted, &error),
                        &error);
}

rp_text rp_rematch_text(const rp_online_status *status) {
    const rp_room_view *room = &status->room;
    if (status->has_played && !status->in_room) return (rp_text){"You are no longer in the room"};
    const char *name = NULL;
    int count = 0;
    for (int i = 0; room->phase == RP_ROOM_GATHERING && i < room->settings.rules.seat_count; i++) {
        if (!room->seats[i].ready || room->seats[i].yours || room->seats[i].server_bot) continue;
        name = room->seats[i].player.name;
        count++;
    }
    if (count > 1) return rp_text_of("%d players want a rematch", count);
    return name ? rp_text_of("%s wants a rematch", name) : (rp_text){""};
}

rp_text rp_series_text(const rp_room_view *room) {
    if (!room->best_of) return (rp_text){""};
    rp_text scores = {""};
    const rp_room_seat *best = NULL;
    const char *leader = "";
    bool level = false;
    for (const rp_room_seat *seat = room->seats;
         seat < room->seats + room->settings.rules.seat_count; seat++) {
        const char *name = seat->player.name[0] ? seat->player.name : seat->reserved_for;
        if (!name[0]) continue;
        scores = rp_text_of("%s%s %s %d", scores.text, best ? "," : ":", name, seat->wins);
        if (best && seat->wins < best->wins) continue;
        level = best && seat->wins == best->wins;
        best = seat;
        leader = name;
    }
    if (!room->series_over || !best) return rp_text_of("Best of %d%s", room->best_of, scores.text);
    return level ? rp_text_of("The series is drawn%s", scores.text)
                 : rp_text_of("%s wins the series%s", leader, scores.text);
}

rp_text rp_rating_text(rp_rating rating) {
    if (!rating.known) return (rp_text){""};
    const rp_text value = rp_text_of("%d%s", rating.value, rating.provisional ? "?" : "");
    return rating.has_change ? rp_text_of("%s (%+d)", value.text, rating.change) : value;
}

bool rp_app_reloads(const rp_app_context *context) {
    const rp_module *module = context->reloader.module;
    return module && module->game == context->args.game && !context->args.online;
}

static void leave(rp_running_screen *self, const char *transition) {
    self->leaving = true;
    rp_request_transition(transition);
}

static void update(rp_running_screen *self, const rp_event *event) {
    const rp_screen *screen = self->screen;
    memcpy(self->before, self->state, screen->state_size);
    rp_outcome outcome = screen->update(self->state, event);
    if (outcome.effect) screen->output(self->state, outcome.effect, self->context);
    if (outcome.result) leave(self, outcome.result);
    self->context->display.stale |=
        outcome.effect || memcmp(self->before, self->state, screen->state_size) != 0;
}

static void take_input(rp_running_screen *self, const SDL_Event *raw) {
    rp_action_reader *reader = &self->context->display.reader;
    bool pad_was_in_use = reader->pad_in_use;
    rp_ui_action action = self->screen->input
                              ? self->screen->input(self->state, reader, raw)
                              : rp_read_action(reader, raw, self->screen->shortcuts);
    self->context->display.stale |= reader->pad_in_use != pad_was_in_use;
    if (action.kind) update(self, &(rp_event){RP_EVENT_ACTION, &action, sizeof action});
}

static bool shows_a_beginning(const rp_event *event) {
    if (event->kind != RP_EVENT_ONLINE_STATUS) return event->kind == RP_EVENT_FRAME;
    return ((const rp_online_status *)event->data)->in_room;
}

static void handle(void *component, const rp_event *event) {
    rp_running_screen *self = component;
    if (self->leaving) return;
    if (shows_a_beginning(event)) self->context->must_begin = false;
    if (event->kind == RP_EVENT_RAW) {
        take_input(self, event->data);
    } else if (self->screen->observes >> event->kind & 1) {
        rp_event *superseded = self->latest[event->kind];
        self->latest[event->kind] = rp_event_hold(event);
        update(self, event);
        rp_event_drop(superseded);
    } else {
        self->context->args.problem = *(const rp_error *)event->data;
        leave(self, "failed");
    }
}

static rp_time tick(void *component, rp_time now) {
    rp_running_screen *self = component;
    if (!(self->screen->observes & RP_ON(TICK))) return RP_NEVER;
    while (!self->leaving && rp_timer_step(&self->timer, now))
        update(self, &(rp_event){RP_EVENT_TICK, &self->timer.elapsed});
    return rp_timer_next_step(&self->timer);
}

rp_running_screen *rp_screen_create(const rp_screen *screen, rp_app_context *context) {
    rp_running_screen *self = RP_NEW(rp_running_screen);
    *self = (rp_running_screen){screen, context, rp_allocate(1, screen->state_size),
                                rp_allocate(1, screen->state_size)};
    screen->create(self->state, context);
    return self;
}

void rp_screen_activate(rp_running_screen *self) {
    rp_app_context *context = self->context;
    context->bus = rp_bus_create();
    if (self->screen->activate) self->screen->activate(self->state, context);
    // Last, so that the key which closes a pause menu has passed the game's bindings by then.
    rp_manager_add(
        rp_add_display(context->bus, &context->display),
        (rp_component){self, self->screen->observes | RP_ON(RAW) | RP_ON(FAILED), handle, tick});
    self->timer = rp_timer_start(UPDATES_PER_SECOND, rp_now());
    rp_bus_start(context->bus);
}

void rp_screen_render(rp_running_screen *self, rp_time now) {
    if (self->leaving) return;
    rp_canvas canvas = rp_display_begin(&self->context->display, now);
    canvas.fps = self->timer.fps;
    self->screen->render(self->state, &canvas);
    rp_display_present(&self->context->display, &canvas);
    rp_timer_count_frame(&self->timer, now);
}

void rp_screen_deactivate(rp_running_screen *self) {
    if (!self) return;
    self->leaving = true;
    rp_bus_close(self->context->bus);
    self->context->bus = NULL;
    for (int kind = 0; kind < RP_EVENT_KIND_COUNT; kind++) rp_event_drop(self->latest[kind]);
    free(self->state);
    free(self->before);
    free(self);
}
