#include "udp/enet_batch.h"

#include "net/network.h"

#include <assert.h>

/// In a batch, each of these is followed by its packet.
typedef struct __attribute__((packed)) batch_entry {
    ENetAddress address;
    // The datagram begins here.
    uint16_t recipient;
    ENetProtocolSendUnsequenced command;
} batch_entry;

static_assert(sizeof(batch_entry) - sizeof(ENetAddress) + RP_MAX_UNRELIABLE_SIZE ==
                  RP_MAX_UDP_PAYLOAD,
              "the largest packet fills a datagram");

rp_enet_route rp_enet_route_to(const ENetPeer *peer) {
    int session = peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    return (rp_enet_route){peer->address, (uint16_t)(peer->outgoingPeerID | session)};
}

void rp_enet_batch_add(rp_buffer *batch, rp_enet_route *route, uint8_t channel, rp_bytes packet) {
    assert(packet.size <= RP_MAX_UNRELIABLE_SIZE);
    route->group++;
    batch_entry next = {
        route->address,
        htons(route->recipient),
        {.header = {ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
                    channel},
         .unsequencedGroup = htons(route->group),
         .dataLength = htons((uint16_t)packet.size)}};
    rp_buffer_append(batch, &next, sizeof next);
    rp_buffer_append(batch, packet.data, packet.size);
}

void rp_enet_batch_send(rp_buffer *batch, ENetSocket socket) {
    for (size_t at = 0; at < batch->size;) {
        const batch_entry *next = (const batch_entry *)(batch->data + at);
        size_t size = sizeof *next + ntohs(next->command.dataLength);
        struct sockaddr_in to = {.sin_family = AF_INET,
                                 .sin_port = htons(next->address.port),
                                 .sin_addr.s_addr = next->address.host};
        sendto(socket, (const char *)batch->data + at + sizeof next->address,
               size - sizeof next->address, 0, (const struct sockaddr *)&to, sizeof to);
        at += size;
    }
    batch->size = 0;
}
