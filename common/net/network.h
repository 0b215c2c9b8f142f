// What the protocol needs of a network: numbered links, each to a peer with an address, that carry
// reliable messages and unreliable datagrams. common/udp has ENet's, and the tests a simulated one.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "core/time.h"

#include <string.h>

typedef enum rp_channel {
    RP_RELIABLE,   ///< Whole and in order.
    RP_UNRELIABLE, ///< May be lost, doubled or out of order.
    RP_CHANNEL_COUNT,
} rp_channel;

enum {
    RP_MAX_LINKS = 4095,
    RP_CLIENT_LINKS = 2, ///< So that a client can try a new link while it listens to the old.
    RP_MAX_PACKET_SIZE = 32 << 10,
    RP_MAX_UDP_PAYLOAD = 1200, ///< What passes through VPNs and tunnels whole.
    RP_MAX_UNRELIABLE_SIZE = RP_MAX_UDP_PAYLOAD - 10, ///< Less the link's own header.
};

/// Where a peer is, for the limits on one address: IPv6, or IPv4 in its mapped form.
typedef struct rp_address {
    uint8_t bytes[16];
} rp_address;

/// `address` is in the network's byte order.
static inline rp_address rp_address_of_ipv4(uint32_t address) {
    rp_address mapped = {{[10] = 0xff, 0xff}};
    memcpy(&mapped.bytes[12], &address, sizeof address);
    return mapped;
}

static inline bool rp_address_equals(rp_address first, rp_address second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

typedef enum rp_link_event_kind {
    RP_LINK_OPENED,
    RP_LINK_RECEIVED,
    RP_LINK_CLOSED
} rp_link_event_kind;

typedef struct rp_link_event {
    rp_link_event_kind kind;
    int link; ///< Below RP_MAX_LINKS. It is used again after it closes.
    rp_address address;
    rp_channel channel;
    rp_bytes packet; ///< Valid until the next poll.
    /// Why a link could not be dialled, for a person, or NULL. Valid until the next poll.
    const char *reason;
} rp_link_event;

typedef struct rp_network rp_network;
struct rp_network {
    /// Gives the next event, or returns false if there is none for now.
    bool (*poll)(rp_network *network, rp_link_event *event);
    /// Queues a packet, which leaves on the next flush.
    void (*send)(rp_network *network, int link, rp_channel channel, rp_bytes packet);
    void (*flush)(rp_network *network);
    /// Reliable bytes that are queued or not yet acknowledged.
    size_t (*backlog)(rp_network *network, int link);
    /// Closes a link once what is queued has gone, or soon in any case. It gives no more events.
    void (*hang_up)(rp_network *network, int link);
    /// For a client: drops `link`, which is below RP_CLIENT_LINKS, and opens it anew from a new
    /// port. Never blocks: if the host is not found, the link closes with a `reason`.
    void (*dial)(rp_network *network, int link, const char *host, int port);
    /// Sleeps until a datagram arrives, but no longer than `timeout`.
    void (*wait)(rp_network *network, rp_time timeout);
    void (*destroy)(rp_network *network);
    /// What a person should check when a server does not answer, such as "UDP port"; or NULL.
    const char *endpoint_kind;
};
