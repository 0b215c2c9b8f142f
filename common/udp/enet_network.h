// The real network. IPv4 only, as ENet is.
#pragma once

#include "net/network.h"

/// Binds `*port`, or a free one if that is 0, and sets it. `max_per_address` bounds the links that
/// one address can hold, finished or not; 0 lifts the bound. NULL on failure.
rp_network *rp_enet_listen(const char *address, int *port, int max_per_address, rp_error *error);

/// Has a listening network's wait end also when `descriptor` is readable.
void rp_enet_wake_for(rp_network *network, int descriptor);

/// Nothing is sent until it is aimed and dialled.
rp_network *rp_enet_client(void);
