// Real ENet over a relay on loopback that loses nothing, but whose delay jumps about.
#include "net/enet_network.h"
#include "support/testing.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

enum { DATAGRAMS = 150, DATAGRAMS_PER_DELAY = 25 };

typedef struct held_datagram {
    rp_time due;
    struct sockaddr_in to;
    size_t size;
    uint8_t bytes[1500];
} held_datagram;

typedef struct relay {
    int socket;
    struct sockaddr_in own, server, client;
    rp_time delay;
    rp_buffer held;
} relay;

static relay open_relay(int server_port) {
    relay self = {socket(AF_INET, SOCK_DGRAM, 0), {AF_INET, 0, {htonl(INADDR_LOOPBACK)}}};
    self.server = self.own;
    self.server.sin_port = htons(server_port);
    assert_int_equal(bind(self.socket, (struct sockaddr *)&self.own, sizeof self.own), 0);
    getsockname(self.socket, (struct sockaddr *)&self.own, &(socklen_t){sizeof self.own});
    return self;
}

static void pass_on(relay *self) {
    held_datagram next = {rp_now() + self->delay};
    struct sockaddr_in from;
    for (ssize_t size;
         (size = recvfrom(self->socket, next.bytes, sizeof next.bytes, MSG_DONTWAIT,
                          (struct sockaddr *)&from, &(socklen_t){sizeof from})) > 0;) {
        bool from_server = from.sin_port == self->server.sin_port;
        if (!from_server) self->client = from;
        next.to = from_server ? self->client : self->server;
        next.size = (size_t)size;
        rp_buffer_append(&self->held, &next, sizeof next);
    }
    while (self->held.size && RP_ITEMS(held_datagram, &self->held)->due <= rp_now()) {
        const held_datagram *first = RP_ITEMS(held_datagram, &self->held);
        sendto(self->socket, first->bytes, first->size, 0, (const struct sockaddr *)&first->to,
               sizeof first->to);
        rp_buffer_remove(&self->held, 0, sizeof *first);
    }
}

typedef struct side {
    rp_network *network;
    bool open;
    int sent, received;
} side;

static void take_turn(side *self, const side *other) {
    rp_network *network = self->network;
    for (rp_event event; network->poll(network, &event);) {
        self->open |= event.kind == RP_LINK_OPENED;
        self->received += event.kind == RP_LINK_RECEIVED && event.channel == RP_UNRELIABLE;
    }
    if (self->open && other->open && self->sent < DATAGRAMS) {
        // The reliable packets are what ENet measures the delay by.
        const rp_bytes byte = {(const uint8_t *)"x", 1};
        network->send(network, 0, RP_RELIABLE, byte);
        network->send(network, 0, RP_UNRELIABLE, byte);
        self->sent++;
    }
    network->flush(network);
}

static void a_delay_that_jumps_between_1_and_80_ms_drops_nothing(void **state) {
    (void)state;
    rp_error error;
    int port = 0;
    side server = {rp_enet_listen("127.0.0.1", &port, 0, &error)};
    relay between = open_relay(port);
    side client = {rp_enet_client()};
    client.network->aim(client.network, "127.0.0.1", ntohs(between.own.sin_port), &error);
    client.network->dial(client.network);
    for (int turn = 0; turn < 1000 && server.received + client.received < 2 * DATAGRAMS; turn++) {
        between.delay = (client.sent / DATAGRAMS_PER_DELAY % 2 ? 80 : 1) * RP_MILLISECOND;
        take_turn(&client, &server);
        take_turn(&server, &client);
        pass_on(&between);
        rp_sleep(8 * RP_MILLISECOND);
    }
    client.network->destroy(client.network);
    server.network->destroy(server.network);
    close(between.socket);
    rp_buffer_free(&between.held);
    assert_int_equal(server.received, DATAGRAMS);
    assert_int_equal(client.received, DATAGRAMS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_that_jumps_between_1_and_80_ms_drops_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
