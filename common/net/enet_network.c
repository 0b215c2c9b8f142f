#include "net/enet_network.h"

#include "net/enet_batch.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

enum {
    SERVER_SOCKET_BUFFER = 4 << 20,
    SERVER_WAITING_DATA = 2 * RP_MAX_PACKET_SIZE,
    CLIENT_WAITING_DATA = 64 * RP_MAX_PACKET_SIZE,
    DATAGRAMS_PER_PASS = 256, ///< ENet's own limit.
    MAX_PASSES = 32,          ///< So that a flood cannot keep the caller from its tick.
    SWEEPS_TO_SETTLE = 4,     ///< A second each.
    // The protocol has its own heartbeats and timeouts, so ENet's need only never come first.
    PING_INTERVAL_MS = 15000,
    TIMEOUT_MS = 30000,
};

typedef struct link_state {
    size_t backlog;
    rp_enet_route route;
    bool hung_up;
    uint8_t sweeps_unsettled; ///< For how long it has been half open or half closed.
} link_state;

typedef struct enet_network {
    rp_network base;
    ENetHost *host;
    ENetAddress server; ///< For a client.
    link_state *links;
    size_t link_count;
    ENetPacket *lent;
    rp_buffer batch;
    bool draining, unflushed;
    rp_time swept_at;
} enet_network;

static void settle_link(enet_network *self, ENetPeer *peer) {
    link_state *link = &self->links[peer->incomingPeerID];
    link->hung_up = false;
    link->sweeps_unsettled = 0;
    link->route = rp_enet_route_to(peer);
    // A throttle that never slows down, on either side: it takes any rise in delay for congestion.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    enet_peer_timeout(peer, 0, TIMEOUT_MS, TIMEOUT_MS);
}

/// Frees the slots of connects that were never finished and of hang-ups that were never answered.
static void sweep(enet_network *self) {
    rp_time now = rp_now();
    if (now - self->swept_at < RP_SECOND) return;
    self->swept_at = now;
    for (size_t i = 0; i < self->host->peerCount; i++) {
        ENetPeer *peer = &self->host->peers[i];
        link_state *link = &self->links[i];
        bool unsettled = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT ||
                         (link->hung_up && peer->state != ENET_PEER_STATE_DISCONNECTED &&
                          peer->state != ENET_PEER_STATE_CONNECTED);
        link->sweeps_unsettled = unsettled ? link->sweeps_unsettled + 1 : 0;
        if (link->sweeps_unsettled <= SWEEPS_TO_SETTLE) continue;
        enet_peer_reset(peer);
        link->sweeps_unsettled = 0;
    }
}

/// ENet walks all of a host's slots on every service and flush, and takes the lowest free one. So
/// it is shown only those up to the highest in use, and enough more for one pass of connects.
static void show_enough_slots(enet_network *self) {
    ENetHost *host = self->host;
    size_t used = host->peerCount;
    while (used && host->peers[used - 1].state == ENET_PEER_STATE_DISCONNECTED) used--;
    size_t wanted = used + DATAGRAMS_PER_PASS;
    host->peerCount = wanted < self->link_count ? wanted : self->link_count;
}

/// With no event to fill, ENet reads on past each connect instead of returning at it. The price is
/// that it ignores a link's packets until its opening has been polled, so a hello is sent twice.
static void read_socket(enet_network *self) {
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        show_enough_slots(self);
        enet_uint32 before = self->host->totalReceivedPackets;
        bool stumbled = enet_host_service(self->host, NULL, 0) < 0;
        if (!stumbled && self->host->totalReceivedPackets - before < DATAGRAMS_PER_PASS) break;
    }
    sweep(self);
}

static bool poll_event(rp_network *network, rp_link_event *event) {
    enet_network *self = (enet_network *)network;
    if (!self->host) return false;
    if (!self->draining) read_socket(self);
    for (;;) {
        ENetEvent next;
        enet_packet_destroy(self->lent);
        self->draining = enet_host_check_events(self->host, &next) > 0;
        self->lent = next.packet;
        if (!self->draining) return false;

        *event =
            (rp_link_event){.link = next.peer->incomingPeerID, .address = next.peer->address.host};
        if (next.type == ENET_EVENT_TYPE_CONNECT) {
            settle_link(self, next.peer);
            event->kind = RP_LINK_OPENED;
        } else if (next.type == ENET_EVENT_TYPE_RECEIVE) {
            event->kind = RP_LINK_RECEIVED;
            event->channel = next.channelID;
            event->packet = (rp_bytes){next.packet->data, next.packet->dataLength};
        } else {
            event->kind = RP_LINK_CLOSED;
        }
        if (!self->links[event->link].hung_up) return true;
    }
}

static void ENET_CALLBACK count_delivered(ENetPacket *packet) {
    ((link_state *)packet->userData)->backlog -= packet->dataLength;
}

static void send_packet(rp_network *network, int link, rp_channel channel, rp_bytes bytes) {
    enet_network *self = (enet_network *)network;
    if (!self->host) return;
    if (channel == RP_UNRELIABLE) {
        rp_enet_batch_add(&self->batch, &self->links[link].route, channel, bytes);
        return;
    }
    ENetPacket *packet = enet_packet_create(bytes.data, bytes.size, ENET_PACKET_FLAG_RELIABLE);
    if (!packet) abort();
    packet->userData = &self->links[link];
    packet->freeCallback = count_delivered;
    self->links[link].backlog += bytes.size;
    if (enet_peer_send(&self->host->peers[link], channel, packet) < 0) enet_packet_destroy(packet);
    self->unflushed = true;
}

static void flush(rp_network *network) {
    enet_network *self = (enet_network *)network;
    if (!self->host) return;
    if (self->unflushed) enet_host_flush(self->host);
    self->unflushed = false;
    rp_enet_batch_send(&self->batch, self->host->socket);
}

static size_t backlog(rp_network *network, int link) {
    return ((enet_network *)network)->links[link].backlog;
}

static void hang_up(rp_network *network, int link) {
    enet_network *self = (enet_network *)network;
    if (!self->host) return;
    self->links[link].hung_up = true;
    self->unflushed = true;
    enet_peer_disconnect_later(&self->host->peers[link], 0);
}

static void close_host(enet_network *self) {
    enet_packet_destroy(self->lent);
    self->lent = NULL;
    self->draining = false;
    if (!self->host) return;
    flush(&self->base);
    for (size_t i = 0; i < self->host->peerCount; i++) {
        enet_peer_disconnect_now(&self->host->peers[i], 0);
    }
    enet_host_destroy(self->host);
    self->host = NULL;
}

static bool open_host(enet_network *self, const ENetAddress *address, size_t waiting_data) {
    self->host = enet_host_create(address, self->link_count, RP_CHANNEL_COUNT, 0, 0);
    if (!self->host) return false;
    self->host->maximumPacketSize = RP_MAX_PACKET_SIZE;
    self->host->maximumWaitingData = waiting_data;
    return true;
}

static bool look_up(const char *host, int port, ENetAddress *address, rp_error *error) {
    address->port = (enet_uint16)port;
    return !host || enet_address_set_host(address, host) == 0 ||
           rp_fail(error, "cannot find an IPv4 address for %s", host);
}

static bool aim(rp_network *network, const char *host, int port, rp_error *error) {
    return look_up(host, port, &((enet_network *)network)->server, error);
}

static void dial(rp_network *network) {
    enet_network *self = (enet_network *)network;
    close_host(self);
    self->links[0] = (link_state){0};
    if (!open_host(self, NULL, CLIENT_WAITING_DATA)) return;
    enet_host_connect(self->host, &self->server, RP_CHANNEL_COUNT, 0);
    self->unflushed = true;
}

static void wait_for_datagram(rp_network *network, rp_time patience) {
    const ENetHost *host = ((enet_network *)network)->host;
    struct pollfd socket = {.fd = host ? host->socket : -1, .events = POLLIN};
    poll(&socket, 1, (int)((patience + RP_MILLISECOND - 1) / RP_MILLISECOND));
}

static void destroy(rp_network *network) {
    enet_network *self = (enet_network *)network;
    close_host(self);
    rp_buffer_free(&self->batch);
    free(self->links);
    free(self);
}

static enet_network *create(size_t link_count) {
    enet_initialize();
    enet_network *self = RP_NEW(enet_network);
    self->base = (rp_network){.poll = poll_event,
                              .send = send_packet,
                              .flush = flush,
                              .backlog = backlog,
                              .hang_up = hang_up,
                              .aim = aim,
                              .dial = dial,
                              .wait = wait_for_datagram,
                              .destroy = destroy};
    self->link_count = link_count;
    self->links = rp_allocate(link_count, sizeof *self->links);
    return self;
}

rp_network *rp_enet_listen(const char *address, int *port, int max_per_address, rp_error *error) {
    ENetAddress local;
    if (!look_up(address, *port, &local, error)) return NULL;
    enet_network *self = create(RP_MAX_LINKS);
    if (!open_host(self, &local, SERVER_WAITING_DATA)) {
        rp_error_set(error, "cannot listen on UDP port %d of %s: %s", *port, address,
                     strerror(errno));
        destroy(&self->base);
        return NULL;
    }
    enet_socket_set_option(self->host->socket, ENET_SOCKOPT_RCVBUF, SERVER_SOCKET_BUFFER);
    enet_socket_set_option(self->host->socket, ENET_SOCKOPT_SNDBUF, SERVER_SOCKET_BUFFER);
    if (max_per_address) self->host->duplicatePeers = (size_t)max_per_address;
    *port = self->host->address.port;
    return &self->base;
}

rp_network *rp_enet_client(void) {
    return &create(1)->base;
}
