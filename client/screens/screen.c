#include "screens/screen.h"

enum { UPDATES_PER_SECOND = 60 };

struct rp_running_screen {
    const rp_screen *screen;
    rp_desk *desk;
    void *state, *before;
    rp_event *latest[RP_EVENT_KIND_COUNT];
    rp_timer timer;
    bool leaving;
};

rp_intent rp_standard_input(const void *state, rp_reader *reader, const SDL_Event *raw) {
    (void)state;
    return rp_read_intent(reader, raw, NULL);
}

void rp_settings_changed(rp_desk *desk, bool succeeded, const rp_error *error) {
    rp_emit(desk->crew, RP_EVENT_SETTINGS, NULL, 0);
    if (!succeeded) rp_display_notify(&desk->display, error, true);
}

void rp_toggle_full_screen(rp_desk *desk) {
    bool wanted = !desk->settings.full_screen;
    rp_error error;
    rp_display_set_full_screen(&desk->display, wanted);
    rp_settings_changed(desk, rp_settings_set_full_screen(&desk->settings, wanted, &error), &error);
}

bool rp_desk_reloads(const rp_desk *desk) {
    const rp_module *module = desk->reloader.module;
    return module && module->game == desk->plan.game && !desk->plan.online;
}

static void leave(rp_running_screen *self, const char *transition) {
    self->leaving = true;
    rp_request_transition(transition);
}

static void update(rp_running_screen *self, const rp_event *event) {
    const rp_screen *screen = self->screen;
    memcpy(self->before, self->state, screen->state_size);
    rp_outcome outcome = screen->update(self->state, event, &self->timer);
    if (outcome.effect) screen->output(self->state, outcome.effect, self->desk);
    if (outcome.result) leave(self, outcome.result);
    self->desk->display.stale |=
        outcome.effect || memcmp(self->before, self->state, screen->state_size) != 0;
}

static void take_input(rp_running_screen *self, const SDL_Event *raw) {
    rp_reader *reader = &self->desk->display.reader;
    bool pad_was_in_use = reader->pad_in_use;
    rp_intent intent = self->screen->input(self->state, reader, raw);
    self->desk->display.stale |= reader->pad_in_use != pad_was_in_use;
    if (intent.kind) update(self, &(rp_event){RP_EVENT_INTENT, &intent, sizeof intent});
}

static bool shows_a_beginning(const rp_event *event) {
    if (event->kind != RP_EVENT_STANDING) return event->kind == RP_EVENT_FRAME;
    return ((const rp_uplink_standing *)event->data)->in_room;
}

static void handle(void *component, const rp_event *event) {
    rp_running_screen *self = component;
    if (self->leaving) return;
    if (shows_a_beginning(event)) self->desk->must_begin = false;
    if (event->kind == RP_EVENT_RAW) {
        take_input(self, event->data);
    } else if (self->screen->observes >> event->kind & 1) {
        rp_event *superseded = self->latest[event->kind];
        self->latest[event->kind] = rp_event_hold(event);
        update(self, event);
        rp_event_drop(superseded);
    } else {
        self->desk->plan.problem = *(const rp_error *)event->data;
        leave(self, "failed");
    }
}

static rp_time tick(void *component, rp_time now) {
    rp_running_screen *self = component;
    if (!(self->screen->observes & RP_ON(TICK))) return RP_NEVER;
    while (!self->leaving && rp_timer_step(&self->timer, now))
        update(self, &(rp_event){RP_EVENT_TICK});
    return rp_timer_next_step(&self->timer);
}

rp_running_screen *rp_screen_create(const rp_screen *screen, rp_desk *desk) {
    rp_running_screen *self = RP_NEW(rp_running_screen);
    *self = (rp_running_screen){screen, desk, rp_allocate(1, screen->state_size),
                                rp_allocate(1, screen->state_size)};
    screen->create(self->state, desk);
    return self;
}

void rp_screen_activate(rp_running_screen *self) {
    rp_desk *desk = self->desk;
    desk->crew = rp_crew_create();
    if (self->screen->activate) self->screen->activate(self->state, desk);
    // Last, so that the key which closes a pause menu has passed the game's bindings by then.
    rp_manager_add(
        rp_add_display(desk->crew, &desk->display),
        (rp_component){self, self->screen->observes | RP_ON(RAW) | RP_ON(FAILED), handle, tick});
    self->timer = rp_timer_start(UPDATES_PER_SECOND, rp_now());
    rp_crew_start(desk->crew);
}

void rp_screen_render(rp_running_screen *self, rp_time now) {
    if (self->leaving) return;
    rp_canvas canvas = rp_display_begin(&self->desk->display, now);
    self->screen->render(self->state, &canvas, &self->timer);
    rp_display_present(&self->desk->display, &canvas);
    rp_timer_count_frame(&self->timer, now);
}

void rp_screen_deactivate(rp_running_screen *self) {
    if (!self) return;
    self->leaving = true;
    rp_crew_dismiss(self->desk->crew);
    self->desk->crew = NULL;
    for (int kind = 0; kind < RP_EVENT_KIND_COUNT; kind++) rp_event_drop(self->latest[kind]);
    free(self->state);
    free(self->before);
    free(self);
}
