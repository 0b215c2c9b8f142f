// Another protocol that shares a listening network's port and thread with ENet.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

/// Both ends of a datagram. Addresses are in network byte order. It has no padding.
typedef struct rp_udp_path {
    uint32_t local, remote;
    uint32_t remote_port;
} rp_udp_path;

typedef struct rp_udp_guest {
    int descriptor; ///< The network's wait also ends when this is readable.
    /// Sees each datagram first, during a poll. Returns true to keep it from ENet.
    bool (*take)(void *context, rp_udp_path path, rp_bytes datagram);
    void *context;
} rp_udp_guest;
