#include "net/joined_network.h"

#include <assert.h>

enum { PART_COUNT = 2, NO_LINK = -1 };

/// A link as its own network knows it.
typedef struct inner_link {
    int16_t part;
    int16_t link; ///< NO_LINK while the outer number is free.
} inner_link;

typedef struct joined_network {
    rp_network base;
    rp_network *parts[PART_COUNT];
    int polling; ///< The part that is giving out its events.
    inner_link inner[RP_MAX_LINKS];
    int16_t outer[PART_COUNT][RP_MAX_LINKS];
} joined_network;

/// Gives an event of the part being polled its outer number. False if there is none to spare.
static bool renumber(joined_network *self, rp_link_event *event) {
    int16_t *outer = &self->outer[self->polling][event->link];
    if (event->kind == RP_LINK_OPENED) {
        int16_t number = 0;
        while (number < RP_MAX_LINKS && self->inner[number].link != NO_LINK) number++;
        if (number == RP_MAX_LINKS) return false;
        self->inner[number] = (inner_link){(int16_t)self->polling, (int16_t)event->link};
        *outer = number;
    }
    // A link may close before its opening was told.
    const inner_link known = self->inner[*outer];
    if (known.part != self->polling || known.link != event->link) return false;
    if (event->kind == RP_LINK_CLOSED) self->inner[*outer].link = NO_LINK;
    event->link = *outer;
    return true;
}

static bool poll_event(rp_network *network, rp_link_event *event) {
    joined_network *self = (joined_network *)network;
    for (; self->polling < PART_COUNT; self->polling++) {
        rp_network *part = self->parts[self->polling];
        while (part->poll(part, event)) {
            if (renumber(self, event)) return true;
            if (event->kind == RP_LINK_OPENED) part->hang_up(part, event->link);
        }
    }
    self->polling = 0;
    return false;
}

/// The network that carries `*link`, which becomes its number there. NULL if it is closed.
static rp_network *part_of(rp_network *network, int *link) {
    joined_network *self = (joined_network *)network;
    assert(*link >= 0 && *link < RP_MAX_LINKS);
    const inner_link inner = self->inner[*link];
    *link = inner.link;
    return inner.link == NO_LINK ? NULL : self->parts[inner.part];
}

static void send_packet(rp_network *network, int link, rp_channel channel, rp_bytes packet) {
    rp_network *part = part_of(network, &link);
    if (part) part->send(part, link, channel, packet);
}

static size_t backlog(rp_network *network, int link) {
    rp_network *part = part_of(network, &link);
    return part ? part->backlog(part, link) : 0;
}

static void hang_up(rp_network *network, int outer) {
    int link = outer;
    rp_network *part = part_of(network, &link);
    if (part) part->hang_up(part, link);
    ((joined_network *)network)->inner[outer].link = NO_LINK;
}

static void flush(rp_network *network) {
    rp_network **parts = ((joined_network *)network)->parts;
    for (int i = 0; i < PART_COUNT; i++) parts[i]->flush(parts[i]);
}

static void wait_for_first(rp_network *network, rp_time timeout) {
    rp_network *first = ((joined_network *)network)->parts[0];
    first->wait(first, timeout);
}

static void destroy(rp_network *network) {
    rp_network **parts = ((joined_network *)network)->parts;
    for (int i = PART_COUNT - 1; i >= 0; i--) parts[i]->destroy(parts[i]);
    free(network);
}

rp_network *rp_join_networks(rp_network *first, rp_network *second) {
    joined_network *self = RP_NEW(joined_network);
    self->base = (rp_network){.poll = poll_event,
                              .send = send_packet,
                              .flush = flush,
                              .backlog = backlog,
                              .hang_up = hang_up,
                              .wait = wait_for_first,
                              .destroy = destroy};
    self->parts[0] = first;
    self->parts[1] = second;
    for (int link = 0; link < RP_MAX_LINKS; link++) self->inner[link].link = NO_LINK;
    return &self->base;
}
