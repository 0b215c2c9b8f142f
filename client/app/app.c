#include "app/app.h"

#include "app/states.h"
#include "format/name.h"
#include "managers/audio.h"

#include <curl/curl.h>

/// Bounds how late a notice goes, and how late a signal is seen if it reached another thread.
static const rp_time longest_wait = 500 * RP_MILLISECOND;
/// With a pad plugged in, SDL's own wait polls a thousand times a second.
static const rp_time pad_poll_time = 12 * RP_MILLISECOND;

typedef struct app {
    const rp_launch *launch;
    rp_desk desk;
    rp_error settings_fault; ///< Until there is a window to show it in.
    const rp_state *state;
    rp_running_screen *screen; ///< NULL at the start and the end.
} app;

// Start-up.

static bool load_settings(app *self, rp_error *error) {
    const rp_launch *launch = self->launch;
    rp_settings *settings = &self->desk.settings;
    if (rp_settings_load(settings, &self->settings_fault)) self->settings_fault.message[0] = '\0';
    self->desk.uplink = (rp_uplink){settings->server, launch->library, launch->accept_new_key};
    return (!launch->server || rp_clean_server(launch->server, settings->server, error)) &&
           (!launch->name || rp_name_clean(launch->name, settings->names[0], error));
}

static bool prepare_reloading(app *self, rp_error *error) {
    rp_desk *desk = &self->desk;
    if (!self->launch->reload) return true;
    desk->reloader.module = self->launch->library->modules;
    while (desk->reloader.module->game != desk->plan.game) desk->reloader.module++;
    if (!rp_reload(&desk->reloader, error)) return false;
    desk->plan.game = desk->reloader.module->game;
    desk->plan.join.settings.rules.version = desk->plan.game->version;
    return true;
}

static bool open_window(app *self, rp_error *error) {
    rp_display *display = &self->desk.display;
    if (!rp_display_open(display, self->desk.settings.full_screen, error)) return false;
    if (self->settings_fault.message[0]) rp_display_notify(display, &self->settings_fault, true);
    rp_error silence;
    if (!rp_audio_open(&silence)) rp_display_notify(display, &silence, true);
    return true;
}

static bool (*const stages[])(app *self, rp_error *error) = {load_settings, prepare_reloading,
                                                             open_window};

// The loop.

static void leave_state(app *self) {
    rp_screen_deactivate(self->screen);
    self->screen = NULL;
    SDL_FlushEvent(RP_SDL_TRANSITION); // Any others were meant for the state that is left.
}

static void take_transition(app *self, const char *name) {
    rp_desk *desk = &self->desk;
    const rp_transition *transition = rp_find_transition(self->state, name);
    SDL_assert_release(transition);
    leave_state(self);
    if (strcmp(name, "back") == 0) desk->must_begin = false; // The player has called it off.
    self->state = rp_machine_follow(rp_states, self->state, transition, desk);
    if (!self->state->stays_connected) rp_uplink_hang_up(&desk->uplink);
    if (!self->state->screen) return;
    if (!self->state->stays_connected && !desk->must_begin)
        rp_posters_make(&desk->posters, desk->library);
    self->screen = rp_screen_create(self->state->screen, desk);
    rp_screen_activate(self->screen);
}

/// A transition goes first, so that what was typed after it reaches the next screen.
static bool next_event(SDL_Event *event) {
    return SDL_PeepEvents(event, 1, SDL_GETEVENT, RP_SDL_TRANSITION, RP_SDL_TRANSITION) > 0 ||
           SDL_PollEvent(event);
}

static void dispatch(app *self, const SDL_Event *event) {
    if (event->type == RP_SDL_TRANSITION) {
        take_transition(self, event->user.data1);
    } else if (event->type == SDL_QUIT) {
        self->desk.must_begin = false;
        leave_state(self);
    } else if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_F11) {
        if (!event->key.repeat) rp_toggle_full_screen(&self->desk);
    } else if (event->type != RP_SDL_WAKE) {
        RP_EMIT(self->desk.crew, RAW, event);
        rp_crew_pump(self->desk.crew);
    }
}

static void wait_until(rp_time deadline) {
    rp_time patience = rp_clamp(deadline - rp_now(), 0, longest_wait);
    if (SDL_NumJoysticks() > 0 && patience > 2 * pad_poll_time) {
        rp_sleep(pad_poll_time);
    } else if (patience > 0) {
        SDL_WaitEventTimeout(NULL, (int)((patience + RP_MILLISECOND - 1) / RP_MILLISECOND));
    }
}

static void run(app *self) {
    rp_display *display = &self->desk.display;
    take_transition(self, self->launch->transition);
    while (self->screen) {
        for (SDL_Event event; self->screen && next_event(&event);) dispatch(self, &event);
        if (!self->screen) break;
        rp_time wake_at = rp_crew_pump(self->desk.crew);
        if (rp_now() >= rp_display_due(display)) rp_screen_render(self->screen, rp_now());
        if (!self->desk.must_begin) rp_notices_log(&display->notices);
        wait_until(rp_min(wake_at, rp_display_due(display)));
    }
    if (!self->desk.must_begin) rp_notices_log(&display->notices);
}

static void shut_down(rp_desk *desk) {
    rp_uplink_hang_up(&desk->uplink);
    rp_audio_close();
    rp_display_close(&desk->display);
    rp_posters_free(&desk->posters);
    rp_settings_free(&desk->settings);
    rp_plan_clear(&desk->plan);
}

bool rp_app_run(const rp_launch *launch, rp_error *error) {
    app *self = RP_NEW(app);
    self->state = rp_find_state(rp_states, "start");
    self->launch = launch;
    self->desk.library = launch->library;
    self->desk.must_begin = launch->plan;
    if (launch->plan) self->desk.plan = *launch->plan;
    curl_global_init(CURL_GLOBAL_DEFAULT);

    bool going = true;
    for (int i = 0; going && i < RP_COUNT(stages); i++) going = stages[i](self, error);
    if (going) run(self);
    if (going && self->desk.must_begin)
        going = rp_fail(error, "%s", self->desk.plan.problem.message);

    shut_down(&self->desk);
    curl_global_cleanup();
    free(self);
    return going;
}
