// Carries a player's WebSocket to another server of the cluster, byte for byte, since a page may
// connect only to the site that it came from. One thread serves them all.
#pragma once

#include "core/host_port.h"

typedef struct rp_link_relay rp_link_relay;

rp_link_relay *rp_link_relay_start(void);
void rp_link_relay_stop(rp_link_relay *relay);

// Safe from any thread:

/// Takes over a browser's socket, whose handshake is over. `request` is the head that opens a
/// WebSocket on `server`. If that fails, the browser's is closed.
void rp_link_relay_add(rp_link_relay *relay, int browser, const rp_host_port *server,
                       const char *request);

/// How many sockets it holds, at most.
int rp_link_relay_socket_count(const rp_link_relay *relay);
