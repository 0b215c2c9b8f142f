#include "udp/enet_network.h"

#include "sys/clock.h"
#include "udp/enet_batch.h"
#include "udp/enet_endpoint.h"
#include "udp/lookup.h"
#include "udp/socket.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

enum {
    MAX_ENDPOINTS = 16,
    WILDCARD_READS_PER_POLL = 256,
    NEARLY_FULL = RP_MAX_LINKS - 512,
    LOOKUP_POLL_MS = 5,
    LINGER_MS = 4000, ///< How long a link may stay half open or half closed.
    // The protocol has its own heartbeats and timeouts, so ENet's need only never come first.
    PING_INTERVAL_MS = 15000,
    TIMEOUT_MS = 30000,
};

typedef struct link_state {
    rp_enet_endpoint *endpoint; ///< NULL while the link's number is free.
    rp_enet_route route;
    ENetPeer *peer; ///< Its `data` points back here.
    size_t backlog;
    rp_time hung_up_at;
    int port_to_dial; ///< Set while a dial waits for the lookup.
} link_state;

typedef struct enet_network {
    rp_network base;
    rp_enet_endpoint
        endpoints[MAX_ENDPOINTS]; ///< A client has one a link, a server one an address.
    int endpoint_count;
    link_state *links;
    int link_count, open_count;
    ENetPacket *last_packet; ///< The last event points into it.
    bool draining;           ///< The sockets have been read, and their events are being given out.
    rp_time swept_at;

    // For a server.
    int port;
    ENetSocket wildcard; ///< Bound to 0.0.0.0, or ENET_SOCKET_NULL.
    int max_per_address;
    int next_spare; ///< Of the endpoints.
    rp_udp_guest guest;

    // For a client.
    char server[256];
    rp_lookup *lookup;
    rp_error failure;
} enet_network;

static link_state *link_at(rp_network *network, int link) {
    enet_network *self = (enet_network *)network;
    assert(link >= 0 && link < self->link_count);
    return &self->links[link];
}

static void attach(enet_network *self, link_state *link, rp_enet_endpoint *endpoint,
                   ENetPeer *peer) {
    assert(!link->endpoint && !link->backlog);
    *link = (link_state){endpoint, .peer = peer};
    peer->data = link;
    self->open_count++;
}

static void detach(enet_network *self, link_state *link) {
    assert(!link->backlog); // ENet has let go of the peer's packets.
    link->peer->data = NULL;
    self->open_count--;
    *link = (link_state){0};
}

/// Gives a peer that has connected its link. NULL if all are in use.
static link_state *open_link(enet_network *self, rp_enet_endpoint *endpoint, ENetPeer *peer) {
    for (int i = 0; !peer->data && i < self->link_count; i++) {
        if (!self->links[i].endpoint) attach(self, &self->links[i], endpoint, peer);
    }
    link_state *link = peer->data;
    if (!link) {
        enet_peer_disconnect_now(peer, 0);
        return NULL;
    }
    link->route = rp_enet_route_to(peer);
    // A throttle that never slows down, on either side: it takes any rise in delay for congestion.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    enet_peer_timeout(peer, 0, TIMEOUT_MS, TIMEOUT_MS);
    return link;
}

/// Frees the slots of connects that were never finished and of hang-ups that were never answered.
static void sweep(enet_network *self) {
    rp_time now = rp_now();
    if (now - self->swept_at < RP_SECOND) return;
    self->swept_at = now;
    for (int i = 0; i < self->endpoint_count; i++) {
        const ENetHost *host = self->endpoints[i].host;
        for (size_t slot = 0; host && slot < host->peerCount; slot++) {
            ENetPeer *peer = &host->peers[slot];
            link_state *link = peer->data;
            if (link && link->hung_up_at && now - link->hung_up_at > LINGER_MS * RP_MILLISECOND) {
                enet_peer_reset(peer);
                detach(self, link);
            } else if (peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT &&
                       host->serviceTime - peer->lastSendTime > LINGER_MS) {
                enet_peer_reset(peer);
            }
        }
    }
}

static bool take_event(enet_network *self, rp_enet_endpoint *endpoint, rp_link_event *event) {
    for (ENetEvent next; endpoint->host && enet_host_check_events(endpoint->host, &next) > 0;) {
        enet_packet_destroy(self->last_packet);
        self->last_packet = next.packet;
        const bool opened = next.type == ENET_EVENT_TYPE_CONNECT;
        link_state *link = opened ? open_link(self, endpoint, next.peer) : next.peer->data;
        if (!link) continue;

        const bool wanted = !link->hung_up_at;
        *event =
            (rp_link_event){opened ? RP_LINK_OPENED : RP_LINK_CLOSED, (int)(link - self->links),
                            rp_address_of_ipv4(next.peer->address.host)};
        if (next.type == ENET_EVENT_TYPE_RECEIVE) {
            event->kind = RP_LINK_RECEIVED;
            event->channel = next.channelID;
            event->packet = (rp_bytes){next.packet->data, next.packet->dataLength};
        }
        if (next.type == ENET_EVENT_TYPE_DISCONNECT) detach(self, link);
        if (wanted) return true;
    }
    return false;
}

/// The next endpoint in turn that carries no link, closed. NULL if all do.
static rp_enet_endpoint *spare_endpoint(enet_network *self) {
    bool busy[MAX_ENDPOINTS] = {false};
    for (const link_state *link = self->links; link < self->links + self->link_count; link++) {
        if (link->endpoint) busy[link->endpoint - self->endpoints] = true;
    }
    for (int tries = 0; tries < MAX_ENDPOINTS; tries++) {
        const int i = self->next_spare;
        self->next_spare = (i + 1) % MAX_ENDPOINTS;
        if (busy[i]) continue;
        if (i == self->endpoint_count) self->endpoint_count++;
        rp_enet_endpoint_close(&self->endpoints[i]);
        return &self->endpoints[i];
    }
    return NULL;
}

/// A client hears only the address that it dialled, and ENet cannot choose a datagram's source. So
/// each local address gets a socket of its own when it is first dialled, which the kernel then
/// prefers to the wildcard one. The client's next try at connecting arrives there.
static void listen_where_dialled(enet_network *self) {
    ENetAddress local = {.port = (enet_uint16)self->port};
    for (int count = 0; count < WILDCARD_READS_PER_POLL; count++) {
        if (!rp_udp_take_destination(self->wildcard, &local.host)) return;
        bool known = false;
        for (int i = 0; i < MAX_ENDPOINTS; i++) {
            known |= self->endpoints[i].host && self->endpoints[i].host->address.host == local.host;
        }
        if (known) continue;
        rp_enet_endpoint *spare = spare_endpoint(self);
        if (spare) rp_enet_endpoint_listen(spare, &local, true, self->max_per_address);
        return; // One is enough work for a tick.
    }
}

static void explain_unknown(rp_error *error, const char *host) {
    rp_error_set(error, "cannot find an IPv4 address for %s", host);
}

/// Connects a link that waits for the lookup, if that has an answer. False if it has failed.
static bool continue_dial(enet_network *self, int number) {
    link_state *link = &self->links[number];
    if (!link->port_to_dial) return true;
    if (!self->lookup) self->lookup = rp_lookup_start(self->server);
    ENetAddress server = {.port = (enet_uint16)link->port_to_dial};
    const rp_lookup_status status = rp_lookup_result(self->lookup, &server.host);
    if (status == RP_LOOKUP_FOUND) {
        link->port_to_dial = 0;
        ENetPeer *peer = rp_enet_endpoint_dial(&self->endpoints[number], &server);
        if (peer) attach(self, link, &self->endpoints[number], peer);
    }
    return status != RP_LOOKUP_FAILED;
}

static void forget_lookup(enet_network *self) {
    rp_lookup_release(self->lookup);
    self->lookup = NULL;
}

static bool poll_event(rp_network *network, rp_link_event *event) {
    enet_network *self = (enet_network *)network;
    if (!self->draining) {
        for (int link = 0; link < RP_CLIENT_LINKS; link++) {
            if (continue_dial(self, link)) continue;
            self->links[link].port_to_dial = 0;
            forget_lookup(self); // The next dial asks again.
            explain_unknown(&self->failure, self->server);
            *event = (rp_link_event){RP_LINK_CLOSED, link, .reason = self->failure.message};
            return true;
        }
        if (self->wildcard != ENET_SOCKET_NULL) listen_where_dialled(self);
        for (int i = 0; i < self->endpoint_count; i++) {
            rp_enet_endpoint_read(&self->endpoints[i], &self->guest);
        }
        sweep(self);
    }
    self->draining = false;
    for (int i = 0; !self->draining && i < self->endpoint_count; i++) {
        self->draining = take_event(self, &self->endpoints[i], event);
    }
    return self->draining;
}

static void ENET_CALLBACK count_delivered(ENetPacket *packet) {
    ((link_state *)packet->userData)->backlog -= packet->dataLength;
}

static void send_packet(rp_network *network, int number, rp_channel channel, rp_bytes bytes) {
    link_state *link = link_at(network, number);
    if (!link->endpoint) return;
    if (channel == RP_UNRELIABLE) {
        rp_enet_batch_add(&link->endpoint->batch, &link->route, channel, bytes);
        return;
    }
    ENetPacket *packet = enet_packet_create(bytes.data, bytes.size, ENET_PACKET_FLAG_RELIABLE);
    if (!packet) abort();
    packet->userData = link;
    packet->freeCallback = count_delivered;
    link->backlog += bytes.size;
    if (enet_peer_send(link->peer, channel, packet) < 0) enet_packet_destroy(packet);
    link->endpoint->unflushed = true;
}

static void flush(rp_network *network) {
    enet_network *self = (enet_network *)network;
    for (int i = 0; i < self->endpoint_count; i++) rp_enet_endpoint_flush(&self->endpoints[i]);
}

static size_t backlog(rp_network *network, int link) {
    return link_at(network, link)->backlog;
}

static void hang_up(rp_network *network, int number) {
    enet_network *self = (enet_network *)network;
    link_state *link = link_at(network, number);
    link->port_to_dial = 0;
    if (!link->endpoint || link->hung_up_at) return;
    if (self->open_count > NEARLY_FULL) {
        // Others need the slot more than this peer needs what is queued to be sent again.
        enet_host_flush(link->endpoint->host);
        enet_peer_disconnect_now(link->peer, 0);
        detach(self, link);
        return;
    }
    link->hung_up_at = rp_now();
    link->endpoint->unflushed = true;
    enet_peer_disconnect_later(link->peer, 0);
}

static void dial(rp_network *network, int number, const char *host, int port) {
    enet_network *self = (enet_network *)network;
    if (strcmp(host, self->server) != 0) forget_lookup(self);
    rp_copy_text(self->server, sizeof self->server, host);
    link_state *link = link_at(network, number);
    if (link->endpoint) self->open_count--;
    rp_enet_endpoint_close(&self->endpoints[number]);
    *link = (link_state){.port_to_dial = port};
    continue_dial(self, number); // The next poll reports a failure.
}

static void wait_for_datagram(rp_network *network, rp_time timeout) {
    const enet_network *self = (enet_network *)network;
    static_assert(2 + MAX_ENDPOINTS <= RP_MAX_WAITED_SOCKETS, "all can be waited for");
    ENetSocket sockets[2 + MAX_ENDPOINTS] = {self->wildcard, (ENetSocket)self->guest.descriptor};
    int count = 2;
    for (int link = 0; link < RP_CLIENT_LINKS; link++) {
        if (self->links[link].port_to_dial && timeout > LOOKUP_POLL_MS * RP_MILLISECOND) {
            timeout = LOOKUP_POLL_MS * RP_MILLISECOND;
        }
    }
    for (int i = 0; i < self->endpoint_count; i++) {
        const ENetHost *host = self->endpoints[i].host;
        if (host) sockets[count++] = host->socket;
    }
    rp_udp_wait(sockets, count, (int)((timeout + RP_MILLISECOND - 1) / RP_MILLISECOND));
}

static void destroy(rp_network *network) {
    enet_network *self = (enet_network *)network;
    enet_packet_destroy(self->last_packet);
    for (int i = 0; i < self->endpoint_count; i++) rp_enet_endpoint_close(&self->endpoints[i]);
    enet_socket_destroy(self->wildcard);
    forget_lookup(self);
    free(self->links);
    free(self);
}

static enet_network *create(int link_count, int endpoint_count) {
    enet_initialize();
    enet_network *self = RP_NEW(enet_network);
    self->base = (rp_network){.poll = poll_event,
                              .send = send_packet,
                              .flush = flush,
                              .backlog = backlog,
                              .hang_up = hang_up,
                              .dial = dial,
                              .wait = wait_for_datagram,
                              .destroy = destroy,
                              .endpoint_kind = "UDP port"};
    self->endpoint_count = endpoint_count;
    self->link_count = link_count;
    self->wildcard = ENET_SOCKET_NULL;
    self->guest.descriptor = -1;
    self->links = rp_allocate((size_t)link_count, sizeof *self->links);
    return self;
}

static bool bind_wildcard(enet_network *self, ENetAddress *local) {
    self->wildcard = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (self->wildcard == ENET_SOCKET_NULL) return false;
    rp_udp_report_destinations(self->wildcard);
    if (enet_socket_bind(self->wildcard, local) < 0) return false;
    rp_udp_share_port(self->wildcard);
    return enet_socket_get_address(self->wildcard, local) == 0;
}

rp_network *rp_enet_listen(const char *address, int *port, int max_per_address, rp_error *error) {
    ENetAddress local = {.port = (enet_uint16)*port};
    if (!rp_lookup_now(address, &local.host)) {
        explain_unknown(error, address);
        return NULL;
    }
    enet_network *self = create(RP_MAX_LINKS, 1);
    if (local.host == ENET_HOST_ANY
            ? !bind_wildcard(self, &local)
            : !rp_enet_endpoint_listen(self->endpoints, &local, false, max_per_address)) {
        rp_error_set(error, "cannot listen on UDP port %d of %s: %s", *port, address,
                     strerror(errno));
        destroy(&self->base);
        return NULL;
    }
    self->max_per_address = max_per_address;
    *port = self->port = local.port;
    return &self->base;
}

void rp_enet_share_port(rp_network *listening, rp_udp_guest guest) {
    ((enet_network *)listening)->guest = guest;
}

void rp_enet_send_raw(rp_network *listening, rp_udp_path path, rp_bytes datagram) {
    const enet_network *self = (enet_network *)listening;
    const ENetAddress to = {path.remote, (enet_uint16)path.remote_port};
    const ENetBuffer buffer = {.data = (void *)datagram.data, .dataLength = datagram.size};
    for (int i = 0; i < self->endpoint_count; i++) {
        const ENetHost *host = self->endpoints[i].host;
        if (host && host->address.host == path.local)
            enet_socket_send(host->socket, &to, &buffer, 1);
    }
}

rp_network *rp_enet_client(void) {
    return &create(RP_CLIENT_LINKS, RP_CLIENT_LINKS)->base;
}
