// A seeded network between one server and its clients, in simulated time.
#pragma once

#include "net/network.h"

#include <reprise/random.h>

/// The way between one client and the server, in both directions. Change it at any time.
typedef struct sim_route {
    rp_time round_trip;
    rp_time jitter; ///< Added to each trip at random, which also reorders datagrams.
    int loss_percent, duplicate_percent;
    int burst_length; ///< How many datagrams in a row each loss takes, if more than one.
    bool cut;
    /// The client's, as the server sees them. A link carries nothing while either differs from
    /// what it was dialled from.
    uint32_t address;
    int port;
    /// Sees each packet to the server, and may change it.
    void (*tamper)(rp_channel channel, rp_buffer *packet);

    // What has been sent each way, with the headers of ENet, UDP and IP.
    int64_t bytes_up, bytes_down, datagrams_up, datagrams_down;
} sim_route;

typedef struct sim_network sim_network;

/// Reads the time from `*now`.
sim_network *sim_network_create(const rp_time *now, uint64_t seed);
/// After the ends that it gave out.
void sim_network_destroy(sim_network *network);

/// A new server's end. The links of the one before fall silent.
rp_network *sim_network_server(sim_network *network);
rp_network *sim_network_client(sim_network *network, sim_route *route);
