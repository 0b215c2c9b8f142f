// The WebSocket spectators, and the thread that sends each what its match has gained.
#pragma once

#include "archive/read.h"
#include "http/limiter.h"

typedef struct rp_gallery rp_gallery;

rp_gallery *rp_gallery_start(rp_feed *feed, rp_limiter *limiter, int capacity);

/// Tells each spectator that the server is going away.
void rp_gallery_stop(rp_gallery *gallery);

/// Takes over a socket whose handshake is done, the source to send from `offset` on, and a place in
/// the limiter.
void rp_gallery_admit(rp_gallery *gallery, int socket, const char *id, rp_source source,
                      size_t offset, rp_account *account);

typedef struct rp_gallery_figures {
    int spectators, capacity;
    int64_t messages, shed; ///< Since the start.
} rp_gallery_figures;

rp_gallery_figures rp_gallery_figures_now(rp_gallery *gallery);
