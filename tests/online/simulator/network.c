#include "simulator/network.h"

#include <reprise/fixed.h>

enum { HEADERS = 38, UP = 0, DOWN = 1 };

typedef struct packet {
    rp_time due;
    rp_link_event_kind kind;
    rp_channel channel;
    rp_buffer bytes;
} packet;

/// One direction of one link.
typedef struct lane {
    rp_buffer packets;
    rp_time reliable_until;
    size_t backlog;
    int burst_left;
    bool deaf; ///< Nobody reads it any more.
} lane;

typedef struct cable {
    sim_route *route;
    uint32_t address; ///< With `port`, where it was dialled from.
    int port;
    lane lanes[2];
    int slot; ///< The server's number for it, or -1.
} cable;

typedef struct end {
    rp_network base;
    sim_network *network;
    sim_route *route; ///< NULL for the server.
    cable *dialled[RP_CLIENT_LINKS];
    rp_buffer lent;
    int next_link;
} end;

struct sim_network {
    const rp_time *now;
    rp_random random;
    rp_buffer links;
    cable *slots[RP_MAX_LINKS];
    bool listening;
};

static bool is_cut(const cable *on) {
    return on->route->cut || on->route->address != on->address || on->route->port != on->port;
}

static bool is_lost(sim_network *network, const sim_route *route, lane *way) {
    int burst = (int)rp_max(route->burst_length, 1);
    if (!way->burst_left && rp_random_below(&network->random, 100 * burst) < route->loss_percent) {
        way->burst_left = burst;
    }
    if (!way->burst_left) return false;
    way->burst_left--;
    return true;
}

static rp_time arrival(sim_network *network, const sim_route *route) {
    return *network->now + route->round_trip / 2 +
           rp_random_below(&network->random, (int32_t)route->jitter + 1);
}

static void transmit(sim_network *network, cable *on, int direction, rp_link_event_kind kind,
                     rp_channel channel, rp_bytes bytes) {
    sim_route *route = on->route;
    lane *way = &on->lanes[direction];
    *(direction == UP ? &route->bytes_up : &route->bytes_down) += (int64_t)bytes.size + HEADERS;
    *(direction == UP ? &route->datagrams_up : &route->datagrams_down) += 1;
    int copies = 1;
    rp_time due = arrival(network, route);
    if (channel == RP_RELIABLE) {
        for (rp_time wait = route->round_trip + 4 * route->jitter + 20 * RP_MILLISECOND;
             is_lost(network, route, way); wait = rp_min(wait * 2, 2 * RP_SECOND)) {
            due += wait;
        }
        due = way->reliable_until = rp_max(due, way->reliable_until);
    } else if (is_cut(on) || is_lost(network, route, way)) {
        copies = 0;
    } else {
        copies += rp_random_below(&network->random, 100) < route->duplicate_percent;
    }
    for (; copies; copies--, due = arrival(network, route)) {
        packet sent = {due, kind, channel};
        rp_buffer_append(&sent.bytes, bytes.data, bytes.size);
        if (direction == UP && route->tamper) route->tamper(channel, &sent.bytes);
        if (channel == RP_RELIABLE) way->backlog += sent.bytes.size;
        if (way->deaf) rp_buffer_free(&sent.bytes);
        if (!way->deaf) rp_buffer_append(&way->packets, &sent, sizeof sent);
    }
}

static bool deliver(end *self, cable *on, int direction, rp_link_event *event) {
    lane *way = &on->lanes[direction];
    if (way->deaf || is_cut(on)) return false;
    const packet *packets = RP_ITEMS(packet, &way->packets);
    int first = -1;
    for (int i = 0; i < RP_LENGTH(packet, &way->packets); i++) {
        bool earliest = first < 0 || packets[i].due < packets[first].due;
        if (packets[i].due <= *self->network->now && earliest) first = i;
    }
    if (first < 0) return false;
    packet arrived = packets[first];
    rp_buffer_remove(&way->packets, first * sizeof arrived, sizeof arrived);
    if (arrived.channel == RP_RELIABLE) way->backlog -= arrived.bytes.size;
    way->deaf = arrived.kind == RP_LINK_CLOSED;
    rp_buffer_free(&self->lent);
    self->lent = arrived.bytes;
    *event = (rp_link_event){arrived.kind, 0, rp_address_of_ipv4(on->route->address),
                             arrived.channel, rp_buffer_bytes(&self->lent)};
    return true;
}

static void free_slot(sim_network *network, cable *on) {
    if (on->slot >= 0) network->slots[on->slot] = NULL;
    on->slot = -1;
    on->lanes[UP].deaf = true;
}

static bool poll_event(rp_network *base, rp_link_event *event) {
    end *self = (end *)base;
    sim_network *network = self->network;
    for (int link = 0; link < RP_CLIENT_LINKS; link++) {
        if (!self->dialled[link] || !deliver(self, self->dialled[link], DOWN, event)) continue;
        event->link = link;
        return true;
    }
    if (self->route) return false;
    for (; self->next_link < RP_LENGTH(cable *, &network->links); self->next_link++) {
        cable *on = RP_ITEMS(cable *, &network->links)[self->next_link];
        if (!deliver(self, on, UP, event)) continue;
        if (event->kind == RP_LINK_OPENED) {
            for (on->slot = 0; network->slots[on->slot];) on->slot++;
            network->slots[on->slot] = on;
        }
        event->link = on->slot;
        if (event->kind == RP_LINK_CLOSED) free_slot(network, on);
        return true;
    }
    self->next_link = 0;
    return false;
}

static cable *link_of(const end *self, int slot) {
    return self->route ? self->dialled[slot] : self->network->slots[slot];
}

static void send_packet(rp_network *base, int slot, rp_channel channel, rp_bytes bytes) {
    end *self = (end *)base;
    if (bytes.size > (channel == RP_RELIABLE ? RP_MAX_PACKET_SIZE : RP_MAX_UNRELIABLE_SIZE))
        abort();
    transmit(self->network, link_of(self, slot), self->route ? UP : DOWN, RP_LINK_RECEIVED, channel,
             bytes);
}

static size_t backlog(rp_network *base, int slot) {
    return link_of((end *)base, slot)->lanes[DOWN].backlog;
}

static void hang_up(rp_network *base, int slot) {
    end *self = (end *)base;
    cable *on = link_of(self, slot);
    if (!on) return;
    transmit(self->network, on, self->route ? UP : DOWN, RP_LINK_CLOSED, RP_RELIABLE,
             (rp_bytes){0});
    if (self->route) on->lanes[DOWN].deaf = true;
    if (!self->route) free_slot(self->network, on);
}

/// What a client has not got through by the time it drops a link is never sent again.
static void drop_link(cable *on) {
    if (!on) return;
    on->lanes[DOWN].deaf = true;
    on->lanes[UP].deaf |= is_cut(on);
}

static void dial(rp_network *base, int link, const char *host, int port) {
    (void)host, (void)port; // There is only one place to dial.
    end *self = (end *)base;
    sim_network *network = self->network;
    drop_link(self->dialled[link]);
    cable *on = self->dialled[link] = RP_NEW(cable);
    *on = (cable){self->route, self->route->address, self->route->port, .slot = -1};
    rp_buffer_append(&network->links, &on, sizeof on);
    on->lanes[UP].deaf = on->lanes[DOWN].deaf = !network->listening;
    transmit(network, on, UP, RP_LINK_OPENED, RP_RELIABLE, (rp_bytes){0});
    on->lanes[DOWN].reliable_until = on->lanes[UP].reliable_until + self->route->round_trip / 2;
    transmit(network, on, DOWN, RP_LINK_OPENED, RP_RELIABLE, (rp_bytes){0});
}

static void flush(rp_network *base) {
    (void)base;
}

static void destroy(rp_network *base) {
    end *self = (end *)base;
    sim_network *network = self->network;
    for (int link = 0; link < RP_CLIENT_LINKS; link++) drop_link(self->dialled[link]);
    for (int i = 0; !self->route && i < RP_LENGTH(cable *, &network->links); i++) {
        cable *on = RP_ITEMS(cable *, &network->links)[i];
        free_slot(network, on);
        on->lanes[DOWN].deaf = true;
    }
    if (!self->route) network->listening = false;
    rp_buffer_free(&self->lent);
    free(self);
}

rp_network *sim_network_client(sim_network *network, sim_route *route) {
    end *self = RP_NEW(end);
    *self = (end){{.poll = poll_event,
                   .send = send_packet,
                   .flush = flush,
                   .backlog = backlog,
                   .hang_up = hang_up,
                   .dial = dial,
                   .destroy = destroy},
                  network,
                  route};
    return &self->base;
}

rp_network *sim_network_server(sim_network *network) {
    network->listening = true;
    return sim_network_client(network, NULL);
}

sim_network *sim_network_create(const rp_time *now, uint64_t seed) {
    sim_network *network = RP_NEW(sim_network);
    network->now = now;
    network->random.state = seed;
    return network;
}

void sim_network_destroy(sim_network *network) {
    for (int i = 0; i < RP_LENGTH(cable *, &network->links); i++) {
        cable *on = RP_ITEMS(cable *, &network->links)[i];
        for (lane *way = on->lanes; way <= &on->lanes[DOWN]; way++) {
            for (int j = 0; j < RP_LENGTH(packet, &way->packets); j++) {
                rp_buffer_free(&RP_ITEMS(packet, &way->packets)[j].bytes);
            }
            rp_buffer_free(&way->packets);
        }
        free(on);
    }
    rp_buffer_free(&network->links);
    free(network);
}
