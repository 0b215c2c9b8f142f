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

    const rp_shortcut *shortcuts; ///< Its own keys, or NULL.
    /// Turns a raw event into an action, or into none. If NULL, that is done by `shortcuts`.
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
    rp_unlist_screen, rp_problem_screen, rp_leaderboard_screen, rp_share_screen, rp_takeover_screen,
    rp_follow_screen;

static inline const rp_ui_action *rp_action_in(const rp_event *event) {
    return rp_event_data(event, RP_EVENT_ACTION);
}

/// Emits SETTINGS, and shows `error` unless the change `succeeded`.
void rp_settings_changed(rp_app_context *context, bool succeeded, const rp_error *error);

/// `what` names it in the notice, as "the code" does.
void rp_copy_to_clipboard(rp_app_context *context, const char *what, const char *text);

void rp_toggle_full_screen(rp_app_context *context);

/// What a player who is looking at the last match should know of the next, until its countdown
/// begins. It may be empty.
rp_text rp_rematch_text(const rp_online_status *status);

/// "Best of 3: ada 1, bob 0", or who has won it. It is empty if the room has no series.
rp_text rp_series_text(const rp_room_view *room);

/// "1138", with a question mark while it is provisional, and then any change: "1138? (+38)".
rp_text rp_rating_text(rp_rating rating);

/// Whether the match of `args` is to be played again on each new build of its game.
bool rp_app_reloads(const rp_app_context *context);

// A screen's life. In between, it is handed its events by the display's manager.

typedef struct rp_running_screen rp_running_screen;

rp_running_screen *rp_screen_create(const rp_screen *screen, rp_app_context *context);
void rp_screen_activate(rp_running_screen *self);
void rp_screen_render(rp_running_screen *self, rp_time now);
/// Closes its bus, and frees it. Safe on NULL.
void rp_screen_deactivate(rp_running_screen *self);
