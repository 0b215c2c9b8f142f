// The menus' ornament: a staff of sheet music that ends in a repeat sign, after Reprise's name.
#pragma once

#include "ui/canvas.h"

/// Two dots, a thin bar and a thick one, as high as `area` and at its right.
void rp_draw_repeat_sign(rp_canvas *canvas, rp_rect area, rp_color color);

/// Five lines across `area`, with a note for each letter of `word`, so that each screen has a tune
/// of its own. The notes drop in with the screen.
void rp_draw_staff(rp_canvas *canvas, rp_rect area, const char *word);

/// A large, faint staff that sweeps across the bottom of the canvas, to go behind a menu.
void rp_draw_backdrop(rp_canvas *canvas);
