// The WebSocket spectators, and the thread that sends each what its match has gained.
#pragma once

#include "feed/feed.h"
#include "http/limiter.h"

typedef struct rp_web_spectators rp_web_spectators;

rp_web_spectators *rp_web_spectators_start(rp_feed *feed, rp_limiter *limiter, int capacity);

/// Tells each spectator that the server is going away.
void rp_web_spectators_stop(rp_web_spectators *all);

int rp_web_spectators_count(const rp_web_spectators *all);
void rp_web_spectators_print_metrics(rp_web_spectators *all, rp_buffer *text);
