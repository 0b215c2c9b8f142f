// A still of each game for the menus, taken from a few seconds of its bots' play.
#pragma once

#include "managers/frame.h"

enum { RP_MAX_THUMBNAILS = 64 };

typedef struct rp_thumbnail {
    const rp_game *game;
    rp_frame *frame;
} rp_thumbnail;

/// The newest version of each game, by name. Zeroed, it is not yet made.
typedef struct rp_thumbnails {
    rp_thumbnail items[RP_MAX_THUMBNAILS];
    int count;
} rp_thumbnails;

/// Does nothing if they are made already.
void rp_thumbnails_make(rp_thumbnails *thumbnails, const rp_library *library);
void rp_thumbnails_free(rp_thumbnails *thumbnails);

/// The game as it would look in the whole window, made small.
void rp_draw_thumbnail(rp_canvas *canvas, rp_rect area, const rp_thumbnail *thumbnail);
