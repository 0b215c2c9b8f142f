// A host's links to browsers. Each is a WebSocket that the web side has handed over, and that the
// host's own thread then reads and writes, and may gain a data channel. docs/protocol.md says what
// travels on it.
#pragma once

#include "webrtc/data_channel.h"

typedef struct rp_web_network rp_web_network;

/// A WebSocket whose handshake is over.
typedef struct rp_web_arrival {
    int socket;
    rp_address address;
    rp_webrtc_candidates candidates;
} rp_web_arrival;

/// `enet` is the host's network, which listens on `port`. `max_per_address` bounds the links that
/// one address can hold; 0 lifts the bound.
rp_web_network *rp_web_network_create(rp_network *enet, int port, int max_per_address);

/// Gives one network of the browsers' links and ENet's, which takes over both.
rp_network *rp_web_network_join(rp_web_network *web);

// Safe from any thread:

/// Takes over the socket.
void rp_web_network_admit(rp_web_network *web, const rp_web_arrival *arrival);

/// How many sockets it holds.
int rp_web_network_count(const rp_web_network *web);
