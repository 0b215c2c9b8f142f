// A room's seats, under its settings and the score of its series.
#pragma once

#include "screens/screen.h"

/// It must not move once it is begun. Resize `table` to the room's seats.
typedef struct rp_seat_table {
    rp_table table;
    const rp_game *game;
    const rp_online_status *status;
} rp_seat_table;

void rp_seat_table_begin(rp_seat_table *self, const rp_game *game, const rp_online_status *status);

/// Cuts its room off the top of `area`.
void rp_draw_seat_table(rp_canvas *canvas, rp_rect *area, const rp_seat_table *self);
