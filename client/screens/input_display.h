#pragma once

#include "ui/canvas.h"

#include "core/match.h"

/// Cuts a strip off the bottom of `stage`, for a chip for each control that is lit while it is
/// held: of the followed seat, or of each of the first few.
void rp_draw_input_display(rp_canvas *canvas, rp_rect *stage, const rp_match *match, int follow);
