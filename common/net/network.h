// What the protocol needs of a network. ENet provides it; tests can put a simulated one in its
// place.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "sys/clock.h"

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

typedef enum rp_link_event_kind {
    RP_LINK_OPENED,
    RP_LINK_RECEIVED,
    RP_LINK_CLOSED
} rp_link_event_kind;

typedef struct rp_link_event {
    rp_link_event_kind kind;
    int link; ///< Below RP_MAX_LINKS. It is used again after it closes.
    uint32_t address;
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
    /// For a client: says where to dial; a NULL `host` keeps the last one. Never blocks: a dial
    /// waits for the name to be looked up, and closes with a `reason` if it is not found.
    bool (*aim)(rp_network *network, const char *host, int port, rp_error *error);
    /// For a client: drops `link`, which is below RP_CLIENT_LINKS, and opens it anew from a new
    /// port. The other link is left as it is.
    void (*dial_link)(rp_network *network, int link);
    /// Dials link 0.
    void (*dial)(rp_network *network);
    /// Sleeps until a datagram arrives, but no longer than `patience`.
    void (*wait)(rp_network *network, rp_time patience);
    void (*destroy)(rp_network *network);
};
