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
} rp_instance;

extern rp_instance rp_web;

/// The match at the tick to show, or NULL if there is none yet.
const rp_match *rp_web_match(void);

/// Hands bytes to the page.
const rp_bytes *rp_web_reply(rp_bytes bytes);

/// Hands `rp_web.json` to the page, and empties it for the next reply.
const rp_bytes *rp_web_json_reply(void);
