// The interface's actions (up, accept, back and so on), read from keys, clicks and pad buttons. A
// game's own controls are in bindings.h.
#pragma once

#include "core/memory.h"

#include <SDL.h>
#include <reprise/game.h>

enum {
    RP_UI_NONE,
    RP_UI_UP,
    RP_UI_DOWN,
    RP_UI_LEFT,
    RP_UI_RIGHT,
    RP_UI_PAGE_UP,
    RP_UI_PAGE_DOWN,
    RP_UI_FIRST,
    RP_UI_LAST,
    RP_UI_ACCEPT,
    RP_UI_BACK,
    RP_UI_POINT, ///< The mouse is over `cell`.
    RP_UI_TYPE,
    RP_UI_ERASE,
    RP_UI_OWN, ///< A screen numbers its own from here.
};

enum { RP_TEXT_SIZE = 256 };

typedef struct rp_ui_action {
    int kind;
    const struct rp_table *table; ///< What the mouse aimed it at, or NULL.
    rp_cell cell;
    bool by_pad;
    int number;              ///< For a screen's own use.
    float fraction;          ///< Of a drag: how far across its hotspot.
    char text[RP_TEXT_SIZE]; ///< What was typed or pasted.
} rp_ui_action;

/// A part of the last picture that answers to the mouse.
typedef struct rp_hotspot {
    rp_rect area; ///< In the window's units.
    int action;
    const struct rp_table *table;
    rp_cell cell;
    bool drags; ///< It repeats its action while the button is held.
} rp_hotspot;

/// A key of one screen. A list of these ends with a zeroed one.
typedef struct rp_shortcut {
    int action;
    SDL_Keycode key;   ///< SDLK_COPY stands for Ctrl+C. With 0, only a pad has it.
    const char *pad;   ///< A button, as SDL names it, or NULL.
    const char *label; ///< For the row of hints; NULL keeps it out.
} rp_shortcut;

/// What rp_read_action() must remember between events. Zeroed, it is ready.
typedef struct rp_action_reader {
    rp_buffer hotspots; ///< Of rp_hotspot, the topmost last.
    rp_hotspot dragged;
    int stick_leans[2]; ///< -1, 0 or 1, across and down.
    bool pad_in_use;
} rp_action_reader;

/// `shortcuts`, which may be NULL, come before the keys that mean the same everywhere.
rp_ui_action rp_read_action(rp_action_reader *reader, const SDL_Event *event,
                            const rp_shortcut *shortcuts);
