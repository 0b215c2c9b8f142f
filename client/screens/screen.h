// A screen is four phases over a state of its own, and the wiring of its managers.
#pragma once

#include "managers/display.h"
#include "managers/reloader.h"
#include "managers/thumbnails.h"
#include "managers/timer.h"
#include "screens/screen_args.h"
#include "ui/menu.h"
#include "ui/page.h"

/// What outlives the screens. It belongs to the main thread.
typedef struct rp_app_context {
    const rp_library *library;
    rp_settings settings;
    rp_display display;
    rp_thumbnails thumbnails;
    rp_reloader reloader;
    rp_online_session session;
    rp_screen_args args;
    bool must_begin; ///< What the command line asked for has not begun, so a failure is fatal.
    int main_menu_choice;
    const char *leaving; ///< The state that a transition comes from.
    rp_bus *bus;         ///< The active screen's.
} rp_app_context;

typedef struct rp_outcome {
    const char *result; ///< The transition to leave by, or NULL to stay.
    int effect;         ///< For `output`, in the screen's own numbering; 0 for none.
} rp_outcome;

typedef struct rp_screen {
    size_t state_size;
    /// What `update` gets besides actions. The data of the latest event of each kind stays valid,
    /// so the state may point to it. Unless it is observed, FAILED gives the result "failed".
    uint32_t observes;

    /// Fills in the state, which arrives zeroed and never moves.
    void (*create)(void *state, const rp_app_context *context);
    /// Adds managers to the bus. It is closed, and their threads joined, when the screen
    /// leaves.
    void (*activate)(const void *state, rp_app_context *context);

    /// Turns a raw event into an action, or into none.
    rp_ui_action (*input)(const void *state, rp_action_reader *reader, const SDL_Event *raw);
    /// Makes the state the next one, and touches nothing else.
    rp_outcome (*update)(void *state, const rp_event *event);
    /// Carries out an effect.
    void (*output)(const void *state, int effect, rp_app_context *context);
    /// Runs only after the state, a frame or the window has changed.
    void (*render)(const void *state, rp_canvas *canvas);
} rp_screen;

extern const rp_screen rp_main_menu_screen, rp_games_screen, rp_options_screen, rp_play_screen,
    rp_score_screen, rp_lobby_screen, rp_room_screen, rp_live_screen, rp_replays_screen,
    rp_loading_screen, rp_viewer_screen, rp_settings_screen, rp_controls_screen, rp_account_screen,
    rp_unlist_screen, rp_problem_screen;

/// The input phase of a screen that has no keys of its own.
rp_ui_action rp_standard_input(const void *state, rp_action_reader *reader, const SDL_Event *raw);

static inline const rp_ui_action *rp_action_in(const rp_event *event) {
    return rp_event_data(event, RP_EVENT_ACTION);
}

/// Emits SETTINGS, and shows `error` unless the change `succeeded`.
void rp_settings_changed(rp_app_context *context, bool succeeded, const rp_error *error);

void rp_copy_to_clipboard(rp_app_context *context, const char *code);

void rp_toggle_full_screen(rp_app_context *context);

/// What a player who is looking at the last match should know of the next. It may be empty.
rp_text rp_rematch_text(const rp_online_status *status);

/// Whether the match of `args` is to be played again on each new build of its game.
bool rp_app_reloads(const rp_app_context *context);

// A screen's life. In between, it is handed its events by the display's manager.

typedef struct rp_running_screen rp_running_screen;

rp_running_screen *rp_screen_create(const rp_screen *screen, rp_app_context *context);
void rp_screen_activate(rp_running_screen *self);
void rp_screen_render(rp_running_screen *self, rp_time now);
/// Closes its bus, and frees it. Safe on NULL.
void rp_screen_deactivate(rp_running_screen *self);
