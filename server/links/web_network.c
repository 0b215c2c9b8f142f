// A round costs one epoll call, one read for each link that has sent something, and one write for
// each that is sent something.
#include "links/web_network.h"

#include "links/websocket.h"
#include "net/joined_network.h"
#include "sys/queue.h"

#include <assert.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    ARRIVALS_PER_ROUND = 64,
    MAX_UNSENT_SIZE = 16 << 10, ///< In the kernel. Past it a socket is full.
    MAX_BACKLOG_SIZE = 2 << 20, ///< Above the host's own limit, which it checks less often.
    NEARLY_FULL = RP_MAX_LINKS - 512,
};

static const rp_time linger_time = 4 * RP_SECOND;
/// The WebSocket carries a copy of a datagram this often, so that a client whose UDP is suddenly
/// blocked never takes the host for lost.
static const rp_time copy_interval = 200 * RP_MILLISECOND;

typedef struct web_link {
    rp_websocket socket;
    rp_web_network *web;
    int number;
    bool unflushed;   ///< It is in the list of that name.
    bool full;        ///< The socket did not take all of the last flush.
    rp_time ended_at; ///< Once set it gives no more events, and waits for the peer to hang up.
    rp_data_channel *channel; ///< From the browser's offer on.
    rp_time copied_at;
    rp_address address;
    rp_webrtc_candidates candidates;
} web_link;

/// In the inbox, each of these is followed by its packet.
typedef struct queued_event {
    web_link *link;
    rp_link_event_kind kind;
    rp_channel channel;
    size_t size;
} queued_event;

struct rp_web_network {
    rp_network base;
    rp_network *enet;
    int max_per_address;
    rp_queue *arrivals; ///< Of rp_web_arrival.
    int arrival_signal; ///< An eventfd.
    atomic_int count;   ///< Of links and arrivals.

    rp_webrtc *webrtc;
    int epoll;
    rp_framer *framer;
    rp_buffer message;
    rp_buffer unflushed; ///< Of int: links with something to send.
    rp_buffer ended;     ///< Of web_link *.
    rp_buffer inbox;
    size_t inbox_taken;
    bool draining; ///< The round's `ready` sockets are being read.
    int ready_count, next_ready;
    web_link *links[RP_MAX_LINKS];
    struct epoll_event ready[RP_MAX_LINKS + 1];
};

static void queue_event(web_link *link, rp_link_event_kind kind, rp_channel channel,
                        rp_bytes packet) {
    const queued_event event = {link, kind, channel, packet.size};
    rp_buffer_append(&link->web->inbox, &event, sizeof event);
    rp_buffer_append(&link->web->inbox, packet.data, packet.size);
}

static void flush_later(web_link *link) {
    if (!link->unflushed) rp_buffer_append(&link->web->unflushed, &link->number, sizeof(int));
    link->unflushed = true;
}

static void close_socket(web_link *link, uint16_t code) {
    if (link->socket.state != RP_WEBSOCKET_OPEN) return;
    rp_websocket_close(&link->socket, link->web->framer, code);
    flush_later(link);
}

static void end_link(web_link *link) {
    link->ended_at = rp_now();
    rp_data_channel_close(link->channel);
    link->channel = NULL;
    rp_buffer_append(&link->web->ended, &link, sizeof link);
}

static void free_link(web_link *link) {
    rp_web_network *self = link->web;
    // The web side may not yet have closed its copy, which would keep the socket in the set.
    epoll_ctl(self->epoll, EPOLL_CTL_DEL, link->socket.descriptor, NULL);
    rp_websocket_free(&link->socket);
    rp_data_channel_close(link->channel);
    self->links[link->number] = NULL;
    self->count--;
    free(link);
}

static void free_ended_links(rp_web_network *self) {
    web_link **ended = RP_ITEMS(web_link *, &self->ended);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(web_link *, &self->ended); i++) {
        if (ended[i]->socket.state == RP_WEBSOCKET_GONE || self->count > NEARLY_FULL ||
            rp_now() - ended[i]->ended_at > linger_time) {
            free_link(ended[i]);
        } else {
            ended[kept++] = ended[i];
        }
    }
    self->ended.size = kept * sizeof *ended;
}

/// The lowest free number, or -1 if there is none for this address.
static int number_for(const rp_web_network *self, rp_address address) {
    int number = -1, same_address = 0;
    for (int i = RP_MAX_LINKS - 1; i >= 0; i--) {
        if (!self->links[i]) number = i;
        same_address += self->links[i] && rp_address_equals(self->links[i]->address, address);
    }
    return self->max_per_address && same_address >= self->max_per_address ? -1 : number;
}

static void open_link(rp_web_network *self, const rp_web_arrival *arrival) {
    web_link *link = RP_NEW(web_link);
    *link = (web_link){rp_websocket_of(arrival->socket), self, number_for(self, arrival->address),
                       .address = arrival->address, .candidates = arrival->candidates};
    if (link->number < 0 || epoll_ctl(self->epoll, EPOLL_CTL_ADD, arrival->socket,
                                      &(struct epoll_event){EPOLLIN, {link}}) != 0) {
        rp_websocket_close(&link->socket, self->framer, RP_WEBSOCKET_TRY_LATER);
        rp_websocket_free(&link->socket);
        free(link);
        self->count--;
        return;
    }
    rp_websocket_limit_unsent(&link->socket, MAX_UNSENT_SIZE);
    self->links[link->number] = link;
    queue_event(link, RP_LINK_OPENED, RP_RELIABLE, (rp_bytes){0});
}

static void take_arrivals(rp_web_network *self) {
    eventfd_read(self->arrival_signal, &(eventfd_t){0});
    for (int i = 0; i < ARRIVALS_PER_ROUND; i++) {
        rp_web_arrival *arrival = rp_queue_pop(self->arrivals, 0);
        if (!arrival) return;
        open_link(self, arrival);
        free(arrival);
    }
    eventfd_write(self->arrival_signal, 1); // The rest wait for the next round.
}

static void send_answer(void *context, rp_bytes text) {
    web_link *link = context;
    if (link->socket.state != RP_WEBSOCKET_OPEN) return;
    rp_websocket_queue(&link->socket, link->web->framer, WSLAY_TEXT_FRAME, text);
    flush_later(link);
}

static void take_channel_message(void *link, rp_bytes message) {
    queue_event(link, RP_LINK_RECEIVED, RP_UNRELIABLE, message);
}

static bool take_offer(web_link *link, rp_bytes offer) {
    if (link->channel) return false;
    link->channel = rp_data_channel_open(link->web->webrtc, offer, link->candidates, link);
    return link->channel;
}

static bool take_message(void *context, bool is_text, rp_bytes message) {
    web_link *link = context;
    if (is_text) return take_offer(link, message);
    if (!message.size || message.data[0] >= RP_CHANNEL_COUNT) return false;
    queue_event(link, RP_LINK_RECEIVED, message.data[0], rp_bytes_from(message, 1));
    return true;
}

static void read_link(web_link *link) {
    rp_websocket_receive(
        &link->socket,
        &(rp_websocket_receiver){1 + RP_MAX_PACKET_SIZE, MAX_BACKLOG_SIZE, take_message, link});
    if (link->socket.backlog.size) flush_later(link);
    if (link->socket.state != RP_WEBSOCKET_OPEN) {
        queue_event(link, RP_LINK_CLOSED, RP_RELIABLE, (rp_bytes){0});
    }
}

static bool take_event(rp_web_network *self, rp_link_event *event) {
    while (self->inbox_taken < self->inbox.size) {
        queued_event next;
        memcpy(&next, self->inbox.data + self->inbox_taken, sizeof next);
        const rp_bytes packet = {self->inbox.data + self->inbox_taken + sizeof next, next.size};
        self->inbox_taken += sizeof next + next.size;
        if (next.link->ended_at) continue;
        if (next.kind == RP_LINK_CLOSED) end_link(next.link);
        *event =
            (rp_link_event){next.kind, next.link->number, next.link->address, next.channel, packet};
        return true;
    }
    self->inbox.size = self->inbox_taken = 0;
    return false;
}

/// One socket's events are given out before the next is read, so the inbox stays small.
static bool poll_event(rp_network *network, rp_link_event *event) {
    rp_web_network *self = (rp_web_network *)network;
    while (!take_event(self, event)) {
        if (!self->draining) {
            free_ended_links(self);
            rp_webrtc_check_timers(self->webrtc, rp_now());
            self->ready_count = epoll_wait(self->epoll, self->ready, RP_MAX_LINKS + 1, 0);
            self->next_ready = 0;
        }
        self->draining = self->next_ready < self->ready_count;
        if (!self->draining) return false;
        web_link *link = self->ready[self->next_ready++].data.ptr;
        if (link) {
            read_link(link);
        } else {
            take_arrivals(self);
        }
    }
    return true;
}

static web_link *link_at(rp_network *network, int number) {
    assert(number >= 0 && number < RP_MAX_LINKS);
    web_link *link = ((rp_web_network *)network)->links[number];
    assert(link && !link->ended_at);
    return link;
}

/// Returns whether the WebSocket need not carry it too.
static bool send_by_channel(web_link *link, rp_bytes datagram) {
    if (!link->channel) return false;
    const rp_time now = rp_now();
    const bool sent = rp_data_channel_send(link->channel, datagram, now);
    if (sent && now - link->copied_at < copy_interval) return true;
    link->copied_at = now;
    return false;
}

static void send_packet(rp_network *network, int number, rp_channel channel, rp_bytes packet) {
    rp_web_network *self = (rp_web_network *)network;
    web_link *link = link_at(network, number);
    if (link->socket.state != RP_WEBSOCKET_OPEN) return;
    if (channel == RP_UNRELIABLE && (send_by_channel(link, packet) || link->full)) return;
    self->message.size = 0;
    rp_buffer_append(&self->message, &(uint8_t){channel}, 1);
    rp_buffer_append(&self->message, packet.data, packet.size);
    rp_websocket_queue(&link->socket, self->framer, WSLAY_BINARY_FRAME,
                       rp_buffer_bytes(&self->message));
    flush_later(link);
}

static void flush(rp_network *network) {
    rp_web_network *self = (rp_web_network *)network;
    int *numbers = RP_ITEMS(int, &self->unflushed);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(int, &self->unflushed); i++) {
        web_link *link = self->links[numbers[i]];
        if (!link) continue;
        rp_websocket_flush(&link->socket);
        link->full = link->unflushed = link->socket.backlog.size;
        if (link->full) numbers[kept++] = numbers[i];
    }
    self->unflushed.size = kept * sizeof *numbers;
}

static size_t backlog(rp_network *network, int number) {
    return link_at(network, number)->socket.backlog.size;
}

static void hang_up(rp_network *network, int number) {
    web_link *link = link_at(network, number);
    close_socket(link, WSLAY_CODE_NORMAL_CLOSURE);
    end_link(link);
}

static void discard_arrival(void *arrival) {
    close(((rp_web_arrival *)arrival)->socket);
    free(arrival);
}

static void destroy(rp_network *network) {
    rp_web_network *self = (rp_web_network *)network;
    for (int i = 0; i < RP_MAX_LINKS; i++) {
        if (!self->links[i]) continue;
        close_socket(self->links[i], WSLAY_CODE_GOING_AWAY);
        free_link(self->links[i]);
    }
    rp_webrtc_destroy(self->webrtc);
    rp_queue_destroy(self->arrivals, discard_arrival);
    close(self->arrival_signal);
    close(self->epoll);
    rp_framer_destroy(self->framer);
    rp_buffer_free(&self->message);
    rp_buffer_free(&self->unflushed);
    rp_buffer_free(&self->ended);
    rp_buffer_free(&self->inbox);
    free(self);
}

rp_web_network *rp_web_network_create(rp_network *enet, int port, int max_per_address) {
    rp_web_network *self = RP_NEW(rp_web_network);
    self->base = (rp_network){.poll = poll_event,
                              .send = send_packet,
                              .flush = flush,
                              .backlog = backlog,
                              .hang_up = hang_up,
                              .destroy = destroy};
    self->enet = enet;
    self->webrtc =
        rp_webrtc_create(&(rp_webrtc_config){enet, port, send_answer, take_channel_message});
    self->max_per_address = max_per_address;
    self->arrivals = rp_queue_create();
    self->framer = rp_framer_create();
    self->arrival_signal = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    self->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll_ctl(self->epoll, EPOLL_CTL_ADD, self->arrival_signal,
                  &(struct epoll_event){EPOLLIN}) != 0) {
        abort();
    }
    return self;
}

static bool take_datagram(void *webrtc, rp_udp_path path, rp_bytes datagram) {
    return rp_webrtc_take(webrtc, path, datagram);
}

rp_network *rp_web_network_join(rp_web_network *web) {
    rp_enet_share_port(web->enet, (rp_udp_guest){web->epoll, take_datagram, web->webrtc});
    return rp_join_networks(web->enet, &web->base);
}

void rp_web_network_admit(rp_web_network *web, const rp_web_arrival *arrival) {
    web->count++;
    rp_queue_push(web->arrivals, rp_duplicate(arrival, sizeof *arrival));
    eventfd_write(web->arrival_signal, 1);
}

int rp_web_network_count(const rp_web_network *web) {
    return web->count;
}
