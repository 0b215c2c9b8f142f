// The display: the window, and the manager that redraws it when something has changed. It runs on
// the main thread, and outlives the screens. Observes RAW, FRAME and NOTICE.
#pragma once

#include "managers/manager.h"
#include "ui/notices.h"

typedef struct rp_display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    rp_painter *painter;
    rp_picture *picture; ///< What is on screen.
    rp_action_reader reader;
    rp_motion motion;
    rp_notices notices;
    rp_text title;

    bool stale;           ///< What is on screen is out of date.
    rp_time moving_until; ///< Until then, a match moves between its ticks.
    rp_time next_refresh;
} rp_display;

/// Opens the window. Having no GPU is only a notice. Close it either way.
bool rp_display_open(rp_display *display, bool full_screen, rp_error *error);
void rp_display_close(rp_display *display);
void rp_display_set_full_screen(rp_display *display, bool full_screen);

/// Decodes a game's images and fonts. A failure is a notice.
void rp_display_load(rp_display *display, const rp_game *game);

void rp_display_notify(rp_display *display, const rp_error *words, bool is_fault);

/// Returns the manager, which the active screen joins as a component.
rp_manager *rp_add_display(rp_bus *bus, rp_display *display);

/// When the next picture should be drawn: RP_NEVER while nothing changes.
rp_time rp_display_due(const rp_display *display);

rp_canvas rp_display_begin(rp_display *display, rp_time now);
void rp_display_present(rp_display *display, rp_canvas *canvas);
