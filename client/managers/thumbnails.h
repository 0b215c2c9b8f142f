// Pictures of the games for the menus, still and moving, from their bots' play.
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

/// The still of a game, or NULL.
const rp_frame *rp_still_of(const rp_thumbnails *thumbnails, const rp_game *game);

/// Does nothing if they are made already.
void rp_thumbnails_make(rp_thumbnails *thumbnails, const rp_library *library);
void rp_thumbnails_free(rp_thumbnails *thumbnails);

typedef struct rp_preview {
    const rp_game *game;
    int mode;
} rp_preview;

/// Observes PREVIEW, and emits the FRAMEs of a few seconds of that game. It then rests, so that a
/// menu that is left open costs nothing.
void rp_add_previewer(rp_bus *bus);

/// A frame as it would look in the whole window, made small and put on a card. It may be NULL.
void rp_draw_thumbnail(rp_canvas *canvas, rp_rect area, const rp_frame *frame);
