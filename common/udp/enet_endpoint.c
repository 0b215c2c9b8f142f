#include "udp/enet_endpoint.h"

#include "udp/enet_batch.h"
#include "udp/enet_filter.h"
#include "udp/socket.h"

#include <assert.h>

enum {
    SERVER_SOCKET_BUFFER = 4 << 20,
    SERVER_WAITING_DATA = 2 * RP_MAX_PACKET_SIZE,
    CLIENT_WAITING_DATA = 64 * RP_MAX_PACKET_SIZE,
    DATAGRAMS_PER_PASS = 256, ///< ENet's own limit.
    MAX_PASSES = 32,          ///< So that a flood cannot keep the caller from its tick.
    MAX_FAILED_PASSES = 512,  ///< A pass ends at any datagram that cannot be sent.
    CLIENT_RESEND_MS = 100,
};

static bool create_host(rp_enet_endpoint *self, size_t slot_count, size_t waiting_data) {
    assert(!self->host);
    self->host = enet_host_create(NULL, slot_count, RP_CHANNEL_COUNT, 0, 0);
    if (!self->host) return false;
    self->slot_count = slot_count;
    self->host->mtu = RP_MAX_UDP_PAYLOAD;
    self->host->maximumPacketSize = RP_MAX_PACKET_SIZE;
    self->host->maximumWaitingData = waiting_data;
    return true;
}

bool rp_enet_endpoint_listen(rp_enet_endpoint *self, ENetAddress *address, bool shared,
                             int max_per_address) {
    if (!create_host(self, RP_MAX_LINKS, SERVER_WAITING_DATA)) return false;
    enet_socket_set_option(self->host->socket, ENET_SOCKOPT_RCVBUF, SERVER_SOCKET_BUFFER);
    enet_socket_set_option(self->host->socket, ENET_SOCKOPT_SNDBUF, SERVER_SOCKET_BUFFER);
    // ENet stops reading at an empty datagram, and at one that is too large for it.
    rp_udp_accept_up_to(self->host->socket, ENET_PROTOCOL_MAXIMUM_MTU);
    if (max_per_address) self->host->duplicatePeers = (size_t)max_per_address;
    self->host->intercept = rp_enet_filter;
    if (shared) rp_udp_share_port(self->host->socket);
    if (enet_socket_bind(self->host->socket, address) < 0) {
        rp_enet_endpoint_close(self);
        return false;
    }
    enet_socket_get_address(self->host->socket, address);
    self->host->address = *address;
    return true;
}

ENetPeer *rp_enet_endpoint_dial(rp_enet_endpoint *self, const ENetAddress *server) {
    if (!create_host(self, 1, CLIENT_WAITING_DATA)) return NULL;
    self->host->peers->mtu = RP_MAX_UDP_PAYLOAD;
    ENetPeer *peer = enet_host_connect(self->host, server, RP_CHANNEL_COUNT, 0);
    if (!peer) abort();
    peer->roundTripTime = CLIENT_RESEND_MS; // Until ENet has measured it.
    self->unflushed = true;
    return peer;
}

void rp_enet_endpoint_close(rp_enet_endpoint *self) {
    if (!self->host) return;
    rp_enet_endpoint_flush(self);
    for (size_t i = 0; i < self->host->peerCount; i++) {
        enet_peer_disconnect_now(&self->host->peers[i], 0);
    }
    enet_host_destroy(self->host);
    rp_buffer_free(&self->batch);
    self->host = NULL;
}

/// ENet doubles its wait with each resend, so it would notice the end of an outage as late as the
/// outage was long. A client sends too little to need that.
static void limit_backoff(ENetPeer *peer) {
    enet_uint32 usual = peer->roundTripTime + 4 * peer->roundTripTimeVariance;
    rp_enet_resend_within(peer, usual > CLIENT_RESEND_MS ? usual : CLIENT_RESEND_MS);
}

/// ENet walks all of a host's slots on every service and flush, and takes the lowest free one. So
/// it is shown only those up to the highest in use, and enough more for one pass of connects.
static void show_enough_slots(rp_enet_endpoint *self) {
    ENetHost *host = self->host;
    size_t used = host->peerCount;
    while (used && host->peers[used - 1].state == ENET_PEER_STATE_DISCONNECTED) used--;
    size_t wanted = used + DATAGRAMS_PER_PASS;
    host->peerCount = wanted < self->slot_count ? wanted : self->slot_count;
}

static bool is_readable(ENetSocket socket) {
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(socket, &condition, 0) == 0 && condition;
}

// With no event to fill, ENet reads on past each connect instead of returning at it. The price is
// that it ignores a link's packets until its opening has been polled, so a hello is sent twice.
void rp_enet_endpoint_read(rp_enet_endpoint *self, const rp_udp_guest *guest) {
    ENetHost *host = self->host;
    if (!host) return;
    const bool is_client = self->slot_count == 1;
    if (is_client) limit_backoff(host->peers);
    rp_enet_filter_renew(guest);
    for (int full = 0, failed = 0; full < MAX_PASSES && failed < MAX_FAILED_PASSES;) {
        show_enough_slots(self);
        enet_uint32 before = host->totalReceivedPackets;
        const bool sent_all = enet_host_service(host, NULL, 0) >= 0;
        const bool read_all = host->totalReceivedPackets - before < DATAGRAMS_PER_PASS;
        // A client's socket has no filter, so ENet may have stopped at an empty datagram.
        const bool stopped_short = !sent_all || (is_client && is_readable(host->socket));
        if (!stopped_short && read_all) break;
        full += !read_all;
        failed += stopped_short;
    }
}

void rp_enet_endpoint_flush(rp_enet_endpoint *self) {
    if (!self->host) return;
    if (self->unflushed) enet_host_flush(self->host);
    self->unflushed = false;
    rp_enet_batch_send(&self->batch, self->host->socket);
}
