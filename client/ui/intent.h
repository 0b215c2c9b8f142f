// What a player means by a key, a click or a pad's button, outside of a game's own controls.
#pragma once

#include "core/memory.h"

#include <SDL.h>
#include <reprise/game.h>

enum {
    RP_INTENT_NONE,
    RP_INTENT_UP,
    RP_INTENT_DOWN,
    RP_INTENT_LEFT,
    RP_INTENT_RIGHT,
    RP_INTENT_PAGE_UP,
    RP_INTENT_PAGE_DOWN,
    RP_INTENT_FIRST,
    RP_INTENT_LAST,
    RP_INTENT_ACCEPT,
    RP_INTENT_BACK,
    RP_INTENT_POINT, ///< The mouse is over `cell`.
    RP_INTENT_TYPE,
    RP_INTENT_ERASE,
    RP_INTENT_OWN, ///< A screen numbers its own from here.
};

enum { RP_TEXT_SIZE = 256 };

typedef struct rp_intent {
    int kind;
    const struct rp_table *table; ///< What the mouse aimed it at, or NULL.
    rp_cell cell;
    int number;              ///< For a screen's own use.
    float fraction;          ///< Of a drag: how far across its hotspot.
    char text[RP_TEXT_SIZE]; ///< What was typed or pasted.
} rp_intent;

/// A part of the last picture that answers to the mouse.
typedef struct rp_hotspot {
    rp_rect area; ///< In the window's units.
    int intent;
    const struct rp_table *table;
    rp_cell cell;
    bool drags; ///< It repeats its intent while the button is held.
} rp_hotspot;

/// A key of one screen. A list of these ends with a zeroed one.
typedef struct rp_shortcut {
    int intent;
    SDL_Keycode key;
    const char *pad;   ///< A button, as SDL names it, or NULL.
    const char *label; ///< For the row of hints; NULL keeps it out.
} rp_shortcut;

/// What reading must remember between events. Zeroed, it is ready.
typedef struct rp_reader {
    rp_buffer hotspots; ///< Of rp_hotspot, the topmost last.
    rp_hotspot dragged;
    int stick_leans[2]; ///< -1, 0 or 1, across and down.
    bool pad_in_use;
} rp_reader;

/// `shortcuts`, which may be NULL, come before the keys that mean the same everywhere.
rp_intent rp_read_intent(rp_reader *reader, const SDL_Event *event, const rp_shortcut *shortcuts);
