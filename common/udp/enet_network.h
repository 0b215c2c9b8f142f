// The real network. IPv4 only, as ENet is.
#pragma once

#include "net/network.h"
#include "udp/guest.h"

/// Binds `*port`, or a free one if that is 0, and sets it. `max_per_address` bounds the links that
/// one address can hold, finished or not; 0 lifts the bound. NULL on failure.
rp_network *rp_enet_listen(const char *address, int *port, int max_per_address, rp_error *error);

void rp_enet_share_port(rp_network *listening, rp_udp_guest guest);
/// Sends a guest's datagram at once, on a path that one came by. It may be lost, as any may.
void rp_enet_send_raw(rp_network *listening, rp_udp_path path, rp_bytes datagram);

/// Nothing is sent until it is aimed and dialled.
rp_network *rp_enet_client(void);
