// One UDP socket, with the ENet host that reads and writes it.
#pragma once

#include "net/network.h"
#include "udp/guest.h"

#include <enet/enet.h>

typedef struct rp_enet_endpoint {
    ENetHost *host; ///< NULL while it is closed.
    size_t slot_count;
    rp_buffer batch; ///< Unreliable packets, until the next flush.
    bool unflushed;  ///< ENet has something queued.
} rp_enet_endpoint;

/// For a server: binds `*address`, and sets its port if that was 0. A `shared` port is one that
/// this program has already bound on all addresses. Failure leaves it closed, and sets errno.
bool rp_enet_endpoint_listen(rp_enet_endpoint *self, ENetAddress *address, bool shared,
                             int max_per_address);
/// For a client: begins to connect from a new port. Gives the only peer, or NULL with no socket.
ENetPeer *rp_enet_endpoint_dial(rp_enet_endpoint *self, const ENetAddress *server);
/// Tells its peers. Harmless if it is closed.
void rp_enet_endpoint_close(rp_enet_endpoint *self);

/// Reads what has arrived into ENet's events, and sends again what is overdue.
void rp_enet_endpoint_read(rp_enet_endpoint *self, const rp_udp_guest *guest);
void rp_enet_endpoint_flush(rp_enet_endpoint *self);
