// The viewer's scrub bar, and the row of controls under it.
#pragma once

#include "managers/frame.h"

/// What clicks on it give, besides the standard actions.
enum {
    RP_UI_STEP_BACK = RP_UI_OWN,
    RP_UI_STEP_ON,
    RP_UI_FOLLOW_LAST,
    RP_UI_FOLLOW_NEXT,
    RP_UI_SEEK,
    RP_UI_END_LOOP,
    RP_UI_AFTER_TRANSPORT,
};

enum { RP_TRANSPORT_HEIGHT = 60 };

void rp_draw_transport(rp_canvas *canvas, rp_rect area, const rp_frame *frame, const rp_mark *marks,
                       int mark_count);
