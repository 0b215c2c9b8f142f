// An end is read only while the other has no backlog, so a pair holds at most one read each way.
#include "links/relay.h"

#include "links/websocket.h"
#include "sys/queue.h"
#include "sys/thread.h"
#include "udp/lookup.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { READ_SIZE = 16 << 10, MAX_HEAD_SIZE = 4096, EVENTS_PER_ROUND = 256, TIMER_MS = 20 };

/// For the server to answer, and for the second end to close after the first.
static const rp_time timeout = 4 * RP_SECOND;

typedef struct end {
    rp_websocket socket;
    struct pair *pair;
    uint32_t interest; ///< As epoll has it.
    bool finished;     ///< It has sent all that it will.
} end;

typedef struct pair {
    end browser, server;
    rp_lookup *lookup; ///< Until the server's address is known.
    uint16_t port;
    bool upgraded;    ///< The server has accepted the WebSocket.
    rp_buffer head;   ///< Of its response, until then.
    rp_time deadline; ///< Or 0.
} pair;

struct rp_link_relay {
    rp_thread thread;
    rp_queue *arrivals; ///< Of pair.
    int arrival_signal; ///< An eventfd.
    atomic_bool stopping;
    atomic_int count;

    // The thread's own.
    int epoll;
    rp_buffer pairs; ///< Of pair *.
    rp_framer *framer;
};

static end *other_end(end *self) {
    return self == &self->pair->browser ? &self->pair->server : &self->pair->browser;
}

static bool is_over(const pair *self) {
    return self->browser.socket.state == RP_WEBSOCKET_GONE ||
           self->server.socket.state == RP_WEBSOCKET_GONE ||
           (self->browser.finished && self->server.finished);
}

static void free_pair(void *item) {
    pair *self = item;
    rp_websocket_free(&self->browser.socket);
    rp_websocket_free(&self->server.socket);
    rp_lookup_release(self->lookup);
    rp_buffer_free(&self->head);
    free(self);
}

static bool can_read(end *self) {
    return !self->finished && !other_end(self)->socket.backlog.size &&
           (self->pair->upgraded || self == &self->pair->server);
}

static void update_interest(rp_link_relay *relay, end *self) {
    // Never empty, so that 0 can mean that epoll does not have it.
    uint32_t interest =
        EPOLLERR | (can_read(self) ? EPOLLIN : 0) | (self->socket.backlog.size ? EPOLLOUT : 0);
    if (is_over(self->pair)) interest = 0;
    if (interest == self->interest) return;
    const int change = !interest ? EPOLL_CTL_DEL : self->interest ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    if (epoll_ctl(relay->epoll, change, self->socket.descriptor,
                  &(struct epoll_event){interest, {self}}) == 0) {
        self->interest = interest;
    } else {
        self->socket.state = RP_WEBSOCKET_GONE;
    }
}

static void update_interests(rp_link_relay *relay, pair *self) {
    update_interest(relay, &self->browser);
    update_interest(relay, &self->server);
}

/// Takes bytes of the response's head, and gives those that follow it.
static rp_bytes take_head(pair *self, rp_bytes bytes) {
    static const char accepted[] = "HTTP/1.1 101 ", blank_line[] = "\r\n\r\n";
    const size_t before = self->head.size;
    rp_buffer_print(&self->head, "%.*s", (int)bytes.size, (const char *)bytes.data);
    const char *head = (const char *)self->head.data, *last = strstr(head, blank_line);
    self->upgraded = last && strncmp(head, accepted, strlen(accepted)) == 0;
    if (!self->upgraded) {
        if (last || self->head.size > MAX_HEAD_SIZE) self->server.socket.state = RP_WEBSOCKET_GONE;
        return (rp_bytes){0};
    }
    const size_t size = (size_t)(last - head) + strlen(blank_line);
    self->deadline = 0;
    rp_buffer_free(&self->head);
    return rp_bytes_from(bytes, size - before);
}

static void pass_on(end *from) {
    rp_websocket *to = &other_end(from)->socket;
    uint8_t bytes[READ_SIZE];
    const ssize_t size = recv(from->socket.descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size > 0) {
        rp_bytes read = {bytes, (size_t)size};
        if (!from->pair->upgraded) read = take_head(from->pair, read);
        rp_buffer_append(&to->backlog, read.data, read.size);
        rp_websocket_flush(to);
    } else if (size == 0 && from->pair->upgraded) {
        from->finished = true;
        from->pair->deadline = rp_now() + timeout;
        shutdown(to->descriptor, SHUT_WR);
    } else if (size == 0 || errno != EAGAIN) {
        from->socket.state = RP_WEBSOCKET_GONE;
    }
}

static void serve_end(rp_link_relay *relay, end *self, uint32_t events) {
    if (events & EPOLLOUT) rp_websocket_flush(&self->socket);
    if (events & EPOLLIN && can_read(self)) {
        pass_on(self);
    } else if (events & (EPOLLERR | EPOLLHUP)) {
        self->socket.state = RP_WEBSOCKET_GONE;
    }
    update_interests(relay, self->pair);
}

static void connect_once_found(rp_link_relay *relay, pair *self) {
    struct sockaddr_in address = {AF_INET, htons(self->port)};
    const rp_lookup_status status = rp_lookup_result(self->lookup, &address.sin_addr.s_addr);
    if (status == RP_LOOKUP_PENDING) return;
    rp_lookup_release(self->lookup);
    self->lookup = NULL;
    if (status == RP_LOOKUP_FAILED ||
        (connect(self->server.socket.descriptor, (struct sockaddr *)&address, sizeof address) &&
         errno != EINPROGRESS)) {
        self->server.socket.state = RP_WEBSOCKET_GONE;
    }
    update_interests(relay, self);
}

static void check_pairs(rp_link_relay *relay, rp_time now) {
    pair **pairs = RP_ITEMS(pair *, &relay->pairs);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(pair *, &relay->pairs); i++) {
        pair *self = pairs[i];
        if (self->lookup) connect_once_found(relay, self);
        if (self->deadline && now > self->deadline) self->server.socket.state = RP_WEBSOCKET_GONE;
        if (!is_over(self)) {
            pairs[kept++] = self;
            continue;
        }
        update_interests(relay, self);
        if (!self->upgraded) {
            rp_websocket_close(&self->browser.socket, relay->framer, RP_WEBSOCKET_TRY_LATER);
        }
        free_pair(self);
        relay->count--;
    }
    relay->pairs.size = kept * sizeof *pairs;
}

static void take_arrivals(rp_link_relay *relay) {
    eventfd_read(relay->arrival_signal, &(eventfd_t){0});
    for (pair *arrival; (arrival = rp_queue_pop(relay->arrivals, 0));) {
        rp_buffer_append(&relay->pairs, &arrival, sizeof arrival);
        connect_once_found(relay, arrival);
    }
}

static void *run(void *context) {
    rp_link_relay *relay = context;
    for (rp_time checked_at = 0; !relay->stopping;) {
        struct epoll_event ready[EVENTS_PER_ROUND];
        const int count =
            epoll_wait(relay->epoll, ready, EVENTS_PER_ROUND, relay->pairs.size ? TIMER_MS : -1);
        for (int i = 0; i < count; i++) {
            if (ready[i].data.ptr) {
                serve_end(relay, ready[i].data.ptr, ready[i].events);
            } else {
                take_arrivals(relay);
            }
        }
        const rp_time now = rp_now();
        if (now - checked_at < TIMER_MS * RP_MILLISECOND) continue;
        checked_at = now;
        check_pairs(relay, now);
    }
    return NULL;
}

rp_link_relay *rp_link_relay_start(void) {
    rp_link_relay *relay = RP_NEW(rp_link_relay);
    relay->arrivals = rp_queue_create();
    relay->framer = rp_framer_create();
    relay->arrival_signal = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    relay->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll_ctl(relay->epoll, EPOLL_CTL_ADD, relay->arrival_signal,
                  &(struct epoll_event){EPOLLIN}) != 0) {
        abort();
    }
    relay->thread = rp_thread_start(run, relay);
    return relay;
}

void rp_link_relay_stop(rp_link_relay *relay) {
    relay->stopping = true;
    eventfd_write(relay->arrival_signal, 1);
    rp_thread_join(relay->thread);
    for (int i = 0; i < RP_LENGTH(pair *, &relay->pairs); i++) {
        free_pair(RP_ITEMS(pair *, &relay->pairs)[i]);
    }
    rp_queue_destroy(relay->arrivals, free_pair);
    rp_buffer_free(&relay->pairs);
    rp_framer_destroy(relay->framer);
    close(relay->arrival_signal);
    close(relay->epoll);
    free(relay);
}

void rp_link_relay_add(rp_link_relay *relay, int browser, const rp_host_port *server,
                       const char *request) {
    const int onward = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    pair *self = RP_NEW(pair);
    *self = (pair){{rp_websocket_of(browser), self},
                   {rp_websocket_of(onward), self},
                   rp_lookup_start(server->host),
                   server->port,
                   .deadline = rp_now() + timeout};
    // Small buffers let the host see that a browser is slow, and drop its datagrams.
    rp_websocket_limit_unsent(&self->browser.socket, READ_SIZE);
    setsockopt(onward, SOL_SOCKET, SO_RCVBUF, &(int){READ_SIZE}, sizeof(int));
    rp_buffer_append(&self->server.socket.backlog, request, strlen(request));
    relay->count++;
    rp_queue_push(relay->arrivals, self);
    eventfd_write(relay->arrival_signal, 1);
}

int rp_link_relay_socket_count(const rp_link_relay *relay) {
    return 2 * relay->count;
}
