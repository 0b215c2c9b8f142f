// The WebSocket spectators, and the thread that sends each what its match has gained.
#pragma once

#include "http/http.h"
#include "http/limiter.h"

typedef struct rp_web_spectators rp_web_spectators;

rp_web_spectators *rp_web_spectators_start(const rp_http_config *config, rp_limiter *limiter,
                                           int capacity);

/// Tells each spectator that the server is going away.
void rp_web_spectators_stop(rp_web_spectators *all);

int rp_web_spectators_count(const rp_web_spectators *all);
void rp_web_spectators_print_metrics(rp_web_spectators *all, rp_buffer *text);
