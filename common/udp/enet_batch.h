// A tick's unreliable packets, written as ENet's unsequenced datagrams and sent together. In
// ENet's own queues each would cost three allocations, and every flush a walk over all the peers.
#pragma once

#include "core/memory.h"

#include <enet/enet.h>

/// What a datagram to one peer needs, kept apart so that sending touches little memory.
typedef struct rp_enet_route {
    ENetAddress address;
    uint16_t recipient; ///< The peer's id and session, as its host knows them.
    uint16_t group;     ///< Numbers the datagrams.
} rp_enet_route;

/// For a peer that has just connected. ENet must then send it no unsequenced packets of its own.
rp_enet_route rp_enet_route_to(const ENetPeer *peer);

void rp_enet_batch_add(rp_buffer *batch, rp_enet_route *route, uint8_t channel, rp_bytes packet);

/// Leaves the batch empty. A datagram that the socket refuses is lost, as any may be.
void rp_enet_batch_send(rp_buffer *batch, ENetSocket socket);
