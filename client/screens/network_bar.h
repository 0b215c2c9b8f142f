#pragma once

#include "managers/frame.h"

/// Cuts a strip off the top of `stage`, for the frame rate and, if `online`, the link's figures.
void rp_draw_network_bar(rp_canvas *canvas, rp_rect *stage, const rp_frame *frame, bool online);
