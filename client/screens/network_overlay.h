#pragma once

#include "managers/frame.h"
#include "managers/timer.h"

/// The frame rate and, online, the ping, loss and rollback, at the top left.
void rp_draw_network_overlay(rp_canvas *canvas, const rp_frame *frame, const rp_timer *timer,
                             bool online);
