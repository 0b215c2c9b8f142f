#pragma once

#include "ui/bindings.h"
#include "ui/canvas.h"

float rp_controls_card_height(const rp_game *game);

/// A panel from the top of `area` that says which keys each person has, or which parts of a pad.
void rp_draw_controls_card(rp_canvas *canvas, rp_rect area, const rp_game *game,
                           const rp_keymap *keymaps, int people);
