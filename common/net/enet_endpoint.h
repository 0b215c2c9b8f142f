// One UDP socket, with the ENet host that reads and writes it.
#pragma once

#include "net/network.h"

#include <enet/enet.h>

typedef struct rp_enet_endpoint {
    ENetHost *host; ///< NULL while it is closed.
    size_t slot_count;
    rp_buffer batch; ///< Unreliable packets, until the next flush.
    bool unflushed;  ///< ENet has something queued.
} rp_enet_endpoint;

/// For a server. The socket is not yet bound. `max_per_address` is as for rp_enet_listen().
bool rp_enet_endpoint_open(rp_enet_endpoint *self, int max_per_address);
/// For a client: begins to connect from a new port. Gives the only peer, or NULL with no socket.
ENetPeer *rp_enet_endpoint_dial(rp_enet_endpoint *self, const ENetAddress *server);
/// Tells its peers. Harmless if it is closed.
void rp_enet_endpoint_close(rp_enet_endpoint *self);

/// Reads what has arrived into ENet's events, and sends again what is overdue.
void rp_enet_endpoint_read(rp_enet_endpoint *self);
void rp_enet_endpoint_flush(rp_enet_endpoint *self);
