#include "app/app.h"

#include "app/states.h"
#include "format/name.h"
#include "managers/audio.h"
#include "sys/logger.h"

#include <curl/curl.h>

/// The loop wakes this often, to expire notices and to see a signal that reached another thread.
static const rp_time longest_wait = 500 * RP_MILLISECOND;
/// With a pad plugged in, SDL's own wait polls a thousand times a second.
static const rp_time pad_poll_time = 12 * RP_MILLISECOND;

typedef struct app {
    const rp_launch *launch;
    rp_app_context context;
    rp_error settings_fault; ///< Until there is a window to show it in.
    const rp_state *state;
    rp_running_screen *screen; ///< NULL at the start and the end.
} app;

// Start-up.

static bool load_settings(app *self, rp_error *error) {
    const rp_launch *launch = self->launch;
    rp_settings *settings = &self->context.settings;
    if (rp_settings_load(settings, &self->settings_fault)) self->settings_fault.message[0] = '\0';
    self->context.session =
        (rp_online_session){settings->server, launch->library, launch->accept_new_key};
    if (launch->server && !rp_clean_server(launch->server, settings->server, error)) return false;
    self->context.session.ticket.text = launch->ticket;
    memcpy(self->context.session.ticket.server, settings->server, sizeof settings->server);
    return !launch->name || rp_name_clean(launch->name, settings->names[0], error);
}

static bool prepare_reloading(app *self, rp_error *error) {
    rp_app_context *context = &self->context;
    if (!self->launch->reload) return true;
    context->reloader.module = self->launch->library->modules;
    while (context->reloader.module->game != context->args.game) context->reloader.module++;
    if (!rp_reload(&context->reloader, error)) return false;
    context->args.game = context->reloader.module->game;
    context->args.join.settings.rules.version = context->args.game->version;
    return true;
}

static bool open_window(app *self, rp_error *error) {
    rp_display *display = &self->context.display;
    if (!rp_display_open(display, self->context.settings.full_screen, error)) return false;
    if (self->settings_fault.message[0]) rp_display_notify(display, &self->settings_fault, true);
    // Such as a game that could not be loaded. The player may have no terminal to read that in.
    const rp_notice earlier = {rp_last_complaint(), .is_fault = true, .logged = true};
    if (earlier.words.message[0]) rp_notices_add(&display->notices, earlier, rp_now());
    rp_error silence;
    if (!rp_audio_open(&silence)) rp_display_notify(display, &silence, true);
    return true;
}

// The loop.

static void leave_state(app *self) {
    rp_screen_deactivate(self->screen);
    self->screen = NULL;
    SDL_FlushEvent(RP_SDL_TRANSITION); // Any others were meant for the state that is left.
}

static void take_transition(app *self, const char *name) {
    rp_app_context *context = &self->context;
    const rp_transition *transition = rp_find_transition(self->state, name);
    SDL_assert_release(transition);
    leave_state(self);
    if (strcmp(name, "back") == 0) context->must_begin = false; // The player has called it off.
    self->state = rp_machine_follow(rp_states, self->state, transition, context);
    if (!self->state->stays_connected) rp_online_session_close(&context->session);
    if (!self->state->screen) return;
    if (!self->state->stays_connected && !context->must_begin)
        rp_thumbnails_make(&context->thumbnails, context->library);
    self->screen = rp_screen_create(self->state->screen, context);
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
        self->context.must_begin = false;
        leave_state(self);
    } else if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_F11) {
        if (!event->key.repeat) rp_toggle_full_screen(&self->context);
    } else if (event->type != RP_SDL_WAKE) {
        RP_EMIT(self->context.bus, RAW, event);
        rp_bus_pump(self->context.bus);
    }
}

static void wait_until(rp_time deadline) {
    rp_time timeout = rp_clamp(deadline - rp_now(), 0, longest_wait);
    if (SDL_NumJoysticks() > 0 && timeout > 2 * pad_poll_time) {
        rp_sleep(pad_poll_time);
    } else if (timeout > 0) {
        SDL_WaitEventTimeout(NULL, (int)((timeout + RP_MILLISECOND - 1) / RP_MILLISECOND));
    }
}

static void run(app *self) {
    rp_display *display = &self->context.display;
    take_transition(self, self->launch->transition);
    while (self->screen) {
        for (SDL_Event event; self->screen && next_event(&event);) dispatch(self, &event);
        if (!self->screen) break;
        rp_time wake_at = rp_bus_pump(self->context.bus);
        if (rp_now() >= rp_display_due(display)) rp_screen_render(self->screen, rp_now());
        if (!self->context.must_begin) rp_notices_log(&display->notices);
        wait_until(rp_min(wake_at, rp_display_due(display)));
    }
    if (!self->context.must_begin) rp_notices_log(&display->notices);
}

static void shut_down(rp_app_context *context) {
    rp_online_session_close(&context->session);
    rp_audio_close();
    rp_display_close(&context->display);
    rp_thumbnails_free(&context->thumbnails);
    rp_settings_free(&context->settings);
    rp_screen_args_clear(&context->args);
}

bool rp_app_run(const rp_launch *launch, rp_error *error) {
    app *self = RP_NEW(app);
    self->state = rp_find_state(rp_states, "start");
    self->launch = launch;
    self->context.library = launch->library;
    self->context.must_begin = launch->args;
    if (launch->args) self->context.args = *launch->args;
    curl_global_init(CURL_GLOBAL_DEFAULT);

    bool going =
        load_settings(self, error) && prepare_reloading(self, error) && open_window(self, error);
    if (going) run(self);
    if (going && self->context.must_begin)
        going = rp_fail(error, "%s", self->context.args.problem.message);

    shut_down(&self->context);
    curl_global_cleanup();
    free(self);
    return going;
}
