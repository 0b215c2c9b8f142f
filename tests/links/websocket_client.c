// A client's network that reaches every host through the WebSocket of the first server that it
// dials, as a page does. The linker puts it in the place of ENet's. With MIXED_LINKS in the
// environment, every second client keeps ENet's.
#include "links/websocket.h"
#include "online/connection.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { READ_SIZE = 16 << 10, FINAL = 0x80, MASKED = 0x80, LONG_SIZE = 126, MASK_SIZE = 4 };

typedef struct client_link {
    int socket; ///< 0 while it is closed.
    bool upgraded;
    rp_buffer unread, unsent;
    size_t taken; ///< Of `unread`, by the last event.
} client_link;

typedef struct client_network {
    rp_network base;
    struct sockaddr_in site;
    const rp_connection *connection;
    bool draining;
    client_link links[RP_CLIENT_LINKS];
} client_network;

static client_link *link_at(rp_network *network, int number) {
    return &((client_network *)network)->links[number];
}

static void flush(rp_network *network) {
    for (int i = 0; i < RP_CLIENT_LINKS; i++) {
        client_link *link = link_at(network, i);
        if (!link->unsent.size) continue;
        ssize_t sent = send(link->socket, link->unsent.data, link->unsent.size, MSG_NOSIGNAL);
        if (sent > 0) rp_buffer_remove(&link->unsent, 0, (size_t)sent);
    }
}

static void hang_up(rp_network *network, int number) {
    client_link *link = link_at(network, number);
    flush(network);
    if (link->socket) close(link->socket);
    rp_buffer_free(&link->unread);
    rp_buffer_free(&link->unsent);
    *link = (client_link){0};
}

static void dial(rp_network *network, int number, const char *host, int port) {
    client_network *self = (client_network *)network;
    if (!self->site.sin_port) {
        self->site = (struct sockaddr_in){AF_INET, htons((uint16_t)port), {inet_addr(host)}};
    }
    hang_up(network, number);
    client_link *link = link_at(network, number);
    link->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    (void)connect(link->socket, (struct sockaddr *)&self->site, sizeof self->site);
    rp_buffer_print(&link->unsent, "GET /api/play");
    const bool is_elsewhere = inet_addr(host) != self->site.sin_addr.s_addr ||
                              self->connection->address.port != ntohs(self->site.sin_port);
    if (is_elsewhere || port != ntohs(self->site.sin_port)) {
        rp_buffer_print(&link->unsent, "?port=%d", port);
    }
    if (is_elsewhere) rp_buffer_print(&link->unsent, "&server=%s", self->connection->server);
    rp_buffer_print(&link->unsent,
                    " HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                    "Sec-WebSocket-Version: 13\r\n"
                    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
}

/// The mask is zero, which leaves the bytes as they are.
static void send_packet(rp_network *network, int number, rp_channel channel, rp_bytes packet) {
    client_link *link = link_at(network, number);
    if (!link->upgraded) return;
    const size_t size = 1 + packet.size;
    const bool is_long = size >= LONG_SIZE;
    const uint8_t head[] = {FINAL | WSLAY_BINARY_FRAME, MASKED | (is_long ? LONG_SIZE : size),
                            size >> 8, size & 0xff};
    rp_buffer_append(&link->unsent, head, is_long ? 4 : 2);
    rp_buffer_append(&link->unsent, (uint8_t[]){[MASK_SIZE] = channel}, MASK_SIZE + 1);
    rp_buffer_append(&link->unsent, packet.data, packet.size);
}

/// Makes an event of the response's head or of the first frame, if that is whole.
static bool take_event(client_link *link, rp_link_event *event) {
    rp_buffer_remove(&link->unread, 0, link->taken);
    link->taken = 0;
    const uint8_t *bytes = link->unread.data;
    if (link->unread.size < 4) return false;
    if (!link->upgraded) {
        for (size_t end = 4; !link->taken && end <= link->unread.size; end++) {
            if (memcmp(bytes + end - 4, "\r\n\r\n", 4) == 0) link->taken = end;
        }
        link->upgraded = link->taken && memcmp(bytes, "HTTP/1.1 101", 12) == 0;
        event->kind = link->upgraded ? RP_LINK_OPENED : RP_LINK_CLOSED;
        return link->taken;
    }
    const size_t head = bytes[1] == LONG_SIZE ? 4 : 2;
    const size_t size = head == 4 ? (size_t)bytes[2] << 8 | bytes[3] : bytes[1];
    if (link->unread.size < head + size) return false;
    link->taken = head + size;
    event->kind = bytes[0] == (FINAL | WSLAY_BINARY_FRAME) ? RP_LINK_RECEIVED : RP_LINK_CLOSED;
    event->channel = bytes[head];
    event->packet = (rp_bytes){bytes + head + 1, size - 1};
    return true;
}

static void read_link(client_link *link) {
    static const uint8_t close_frame[] = {FINAL | WSLAY_CONNECTION_CLOSE, 2, 0, 0};
    uint8_t bytes[READ_SIZE];
    const ssize_t size = recv(link->socket, bytes, sizeof bytes, 0);
    if (size > 0) {
        rp_buffer_append(&link->unread, bytes, (size_t)size);
    } else if (size == 0 || errno != EAGAIN) {
        link->upgraded = true;
        rp_buffer_append(&link->unread, close_frame, sizeof close_frame);
    }
}

static bool poll_event(rp_network *network, rp_link_event *event) {
    client_network *self = (client_network *)network;
    for (int i = 0; !self->draining && i < RP_CLIENT_LINKS; i++) {
        if (self->links[i].socket) read_link(&self->links[i]);
    }
    for (int i = 0; i < RP_CLIENT_LINKS; i++) {
        *event = (rp_link_event){.link = i};
        self->draining = self->links[i].socket && take_event(&self->links[i], event);
        if (!self->draining) continue;
        if (event->kind == RP_LINK_CLOSED) hang_up(network, i);
        break;
    }
    return self->draining;
}

static size_t backlog(rp_network *network, int number) {
    return link_at(network, number)->unsent.size;
}

static void wait_for_bytes(rp_network *network, rp_time timeout) {
    struct pollfd sockets[RP_CLIENT_LINKS];
    for (int i = 0; i < RP_CLIENT_LINKS; i++) {
        const int socket = link_at(network, i)->socket;
        sockets[i] = (struct pollfd){socket ? socket : -1, POLLIN};
    }
    poll(sockets, RP_CLIENT_LINKS, (int)((timeout + RP_MILLISECOND - 1) / RP_MILLISECOND));
}

static void destroy(rp_network *network) {
    for (int i = 0; i < RP_CLIENT_LINKS; i++) hang_up(network, i);
    free(network);
}

rp_network *connect_by_websocket(void) __asm__("__wrap_rp_enet_client");
rp_network *connect_by_enet(void) __asm__("__real_rp_enet_client");
rp_network *connect_by_websocket(void) {
    static int count;
    if (getenv("MIXED_LINKS") && count++ % 2) return connect_by_enet();
    client_network *self = RP_NEW(client_network);
    self->base = (rp_network){.poll = poll_event,
                              .send = send_packet,
                              .flush = flush,
                              .backlog = backlog,
                              .hang_up = hang_up,
                              .dial = dial,
                              .wait = wait_for_bytes,
                              .destroy = destroy};
    return &self->base;
}

// A dial names a host's port but not its server's, so the connection is noted on the way.
__typeof__(rp_connection_open) note_connection __asm__("__wrap_rp_connection_open"), open_connection
    __asm__("__real_rp_connection_open");
void note_connection(rp_connection *connection, rp_time timeout) {
    client_network *self = (client_network *)connection->transport.network;
    if (self->base.dial == dial) self->connection = connection;
    open_connection(connection, timeout);
}
