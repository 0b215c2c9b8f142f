#pragma once

#include "managers/frame.h"

/// The frame rate and, online, the ping, loss and rollback, at the top left.
void rp_draw_network_overlay(rp_canvas *canvas, const rp_frame *frame, bool online);
