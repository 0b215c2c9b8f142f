// Which keys and pad inputs work a game's controls.
#pragma once

#include "core/offline.h"
#include "ui/text.h"

/// A key, a mouse button or a part of a pad, in one numbering. 0 is none; keys are scancodes.
typedef int rp_source;

enum {
    RP_FIRST_MOUSE_BUTTON = SDL_NUM_SCANCODES, ///< Plus SDL's number for it.
    RP_FIRST_PAD_BUTTON = RP_FIRST_MOUSE_BUTTON + 8,
    RP_FIRST_PAD_AXIS = RP_FIRST_PAD_BUTTON + SDL_CONTROLLER_BUTTON_MAX,
    RP_FIRST_HALF_AXIS = RP_FIRST_PAD_AXIS + SDL_CONTROLLER_AXIS_MAX, ///< Negative, then positive.
    RP_SOURCE_COUNT = RP_FIRST_HALF_AXIS + 2 * SDL_CONTROLLER_AXIS_MAX,
};

static inline rp_source rp_half_axis(int axis, bool positive) {
    return RP_FIRST_HALF_AXIS + 2 * axis + positive;
}

// Names are those of <reprise/input.h>. An unknown one gives 0.
rp_source rp_key_source(const char *name);
rp_source rp_pad_source(const char *name);
/// Empty for a key that has no name, and so cannot be bound.
rp_text rp_source_name(rp_source source);

/// What is printed on it, in the player's keyboard layout.
rp_text rp_source_label(rp_source source);
rp_text rp_key_label(SDL_Keycode key);

/// The three lists of an rp_control.
typedef enum rp_slot { RP_SLOT_KEYS, RP_SLOT_NEGATIVE_KEYS, RP_SLOT_PAD, RP_SLOT_COUNT } rp_slot;

enum { RP_MAX_ALTERNATIVES = 6 };

typedef struct rp_binding {
    rp_source sources[RP_MAX_ALTERNATIVES]; ///< The unused ones are 0.
} rp_binding;

rp_binding rp_binding_parse(const char *names, rp_slot slot);
rp_text rp_binding_label(const rp_binding *binding);

typedef struct rp_keymap {
    rp_binding controls[RP_MAX_CONTROLS][RP_SLOT_COUNT];
} rp_keymap;

bool rp_keymap_binds(const rp_keymap *keymap, rp_source key);

/// For a game's prompts: each control's first key, or else its first pad input.
rp_keys rp_keymap_names(const rp_keymap *keymap, bool prefer_pad);

/// Whose keys: those of someone who plays alone, or of the nth of several people, from 1.
enum { RP_ALONE = 0 };

static inline int rp_keymap_number(int person, int people) {
    return people == 1 ? RP_ALONE : person + 1;
}

/// Alone, all of the game's keys. Of several people, the first has those under the left hand and
/// the mouse, the second those under the right, and the rest only their pads.
rp_keymap rp_keymap_preset(const rp_game *game, int number);
