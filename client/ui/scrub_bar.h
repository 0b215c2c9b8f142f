#pragma once

#include "ui/canvas.h"

typedef struct rp_scrub_bar {
    uint32_t tick, length;
    const rp_mark *marks; ///< In order of tick.
    int mark_count;
    int action; ///< What a click or a drag gives, with how far along it is.
} rp_scrub_bar;

void rp_draw_scrub_bar(rp_canvas *canvas, rp_rect area, const rp_scrub_bar *bar);
