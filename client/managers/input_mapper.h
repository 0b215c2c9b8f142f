// Key bindings: turns the keyboard, the mouse and the pads into each person's controls.
// Observes RAW and PAUSE; emits CONTROL.
#pragma once

#include "core/picture.h"
#include "managers/manager.h"
#include "ui/bindings.h"

/// There is a keymap for each person. `picture` is the one on screen, which places the pointer.
///
/// Alone, a person has every pad. Otherwise the last people get one each, since the first two can
/// share the keyboard.
void rp_add_input_mapper(rp_bus *bus, const rp_game *game, const rp_keymap *keymaps, int people,
                         const rp_picture *picture);
