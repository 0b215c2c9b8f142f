// Looks at each datagram that reaches a server before ENet does, to bound the slots, memory
// and time that a stranger can take.
#pragma once

#include "udp/guest.h"

#include <enet/enet.h>

/// A host's `intercept`.
int ENET_CALLBACK rp_enet_filter(ENetHost *host, ENetEvent *event);

/// Begins a new allowance of connects on this thread, and says who shares the port. Call it before
/// each read of a socket.
void rp_enet_filter_renew(const rp_udp_guest *guest);

/// Shortens the wait before each unacknowledged command is sent again.
void rp_enet_resend_within(ENetPeer *peer, enet_uint32 milliseconds);
