#pragma once

#include "core/match.h"
#include "ui/canvas.h"

/// A chip for each control, lit while it is held: a row for the followed seat, or for each of the
/// first few, up from the bottom left of `area`.
void rp_draw_input_display(rp_canvas *canvas, rp_rect area, const rp_match *match, int follow);
