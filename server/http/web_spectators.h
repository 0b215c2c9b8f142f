// The WebSocket spectators, and the thread that sends each what its match has gained.
#pragma once

#include "archive/read.h"
#include "http/limiter.h"

typedef struct rp_web_spectators rp_web_spectators;

rp_web_spectators *rp_web_spectators_start(rp_feed *feed, rp_limiter *limiter, int capacity);

/// Tells each spectator that the server is going away.
void rp_web_spectators_stop(rp_web_spectators *all);

/// Takes over a socket whose handshake is done, the source to send from `offset` on, and a place in
/// the limiter.
void rp_web_spectators_add(rp_web_spectators *all, int socket, const char *id, rp_source source,
                           size_t offset, rp_address_usage *usage);

typedef struct rp_web_spectator_stats {
    int spectators, capacity;
    int64_t messages, shed; ///< Since the start.
} rp_web_spectator_stats;

rp_web_spectator_stats rp_web_spectators_stats(rp_web_spectators *all);
