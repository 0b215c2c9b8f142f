// What one WebAssembly instance holds.
#pragma once

#include "core/json.h"
#include "core/offline.h"
#include "core/picture.h"
#include "core/timeline.h"

typedef struct rp_instance {
    rp_buffer inbox;
    rp_error error;
    rp_json json;        ///< The reply that is being written.
    rp_picture *picture; ///< The last one drawn.

    rp_timeline *timeline; ///< When watching.
    rp_offline offline;    ///< When playing.
    const rp_view *view;   ///< When playing online.
    rp_match viewed;       ///< As much of a match as that view tells.

    rp_timeline *ghost; ///< NULL for none. It may be `timeline`.
    int ghost_seat;
} rp_instance;

extern rp_instance rp_web;

/// Whether a replay is shown, and no match that has taken it over.
bool rp_web_is_watching(void);

/// The match at the tick to show, or NULL if there is none yet.
const rp_match *rp_web_match(void);

/// Copies a name from the page into `name`, which is zeroed. Sets the error if it does not fit.
bool rp_web_read_name(rp_bytes text, char name[RP_NAME_SIZE]);

/// Hands bytes to the page.
const rp_bytes *rp_web_reply(rp_bytes bytes);

/// Hands `rp_web.json` to the page, and empties it for the next reply.
const rp_bytes *rp_web_json_reply(void);
