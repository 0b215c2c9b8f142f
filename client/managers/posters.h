// A still of each game for the menus, taken from a few seconds of its bots' play.
#pragma once

#include "managers/frame.h"

enum { RP_MAX_POSTERS = 64 };

typedef struct rp_poster {
    const rp_game *game;
    rp_frame *frame;
} rp_poster;

/// The newest version of each game, by name. Zeroed, it is not yet made.
typedef struct rp_posters {
    rp_poster items[RP_MAX_POSTERS];
    int count;
} rp_posters;

/// Does nothing if they are made already.
void rp_posters_make(rp_posters *posters, const rp_library *library);
void rp_posters_free(rp_posters *posters);

/// The game as it would look in the whole window, made small.
void rp_draw_poster(rp_canvas *canvas, rp_rect area, const rp_poster *poster);
