// Looks at each datagram that reaches a server before ENet does.
#pragma once

#include <enet/enet.h>

/// A host's `intercept`.
int ENET_CALLBACK rp_enet_filter(ENetHost *host, ENetEvent *event);

/// Shortens the wait before each unacknowledged command is sent again.
void rp_enet_resend_within(ENetPeer *peer, enet_uint32 milliseconds);
