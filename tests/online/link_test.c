// Real ENet on loopback, directly or over a relay that delays and drops.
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
    int to_lose[2]; ///< How many of the next datagrams to drop, from the client and the server.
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
        if (self->to_lose[from_server]-- > 0) continue;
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
    for (rp_link_event event; network->poll(network, &event);) {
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

/// Waits for the next event, while `other` keeps its end of the link going.
static rp_link_event next_event(rp_network *network, rp_network *other) {
    rp_link_event event;
    for (int turn = 0; !network->poll(network, &event); turn++) {
        assert_true(turn < 5000);
        other->flush(other);
        network->wait(network, RP_MILLISECOND);
    }
    return event;
}

static void open_link(rp_network *client, rp_network *server) {
    client->dial(client);
    bool open[2] = {false, false};
    for (int turn = 0; !open[0] || !open[1]; turn++) {
        assert_true(turn < 5000);
        rp_network *network = turn % 2 ? client : server;
        for (rp_link_event event; network->poll(network, &event);) {
            open[turn % 2] |= event.kind == RP_LINK_OPENED && event.link == 0;
        }
        rp_sleep(RP_MILLISECOND);
    }
}

static void assert_arrive(rp_network *sender, rp_network *receiver, uint32_t count) {
    for (uint32_t number = 0; number < count; number++) {
        sender->send(sender, 0, RP_UNRELIABLE, (rp_bytes){(uint8_t *)&number, sizeof number});
        sender->flush(sender);
        rp_link_event event = next_event(receiver, sender);
        assert_int_equal(event.channel, RP_UNRELIABLE);
        assert_int_equal(event.packet.size, sizeof number);
        assert_memory_equal(event.packet.data, &number, sizeof number);
    }
}

static void enet_takes_our_datagrams_past_its_counter_and_on_a_slot_used_again(void **state) {
    (void)state;
    rp_error error;
    int port = 0;
    rp_network *server = rp_enet_listen("127.0.0.1", &port, 0, &error);
    for (int use = 0; use < 4; use++) {
        rp_network *client = rp_enet_client();
        client->aim(client, "127.0.0.1", port, &error);
        open_link(client, server);
        assert_arrive(server, client, use ? 10 : UINT16_MAX + 2000);
        assert_arrive(client, server, 10);
        client->destroy(client);
        assert_int_equal(next_event(server, server).kind, RP_LINK_CLOSED);
    }
    server->destroy(server);
}

static void a_client_holds_two_links_and_dials_one_without_harm_to_the_other(void **state) {
    (void)state;
    rp_error error;
    int port = 0;
    rp_network *server = rp_enet_listen("127.0.0.1", &port, 0, &error), *client = rp_enet_client();
    client->aim(client, "127.0.0.1", port, &error);
    open_link(client, server);
    for (int use = 0; use < 2; use++) {
        client->dial_link(client, 1);
        client->flush(client);
        int heard = -1;
        for (int turn = 0; heard < 0; turn++, rp_sleep(RP_MILLISECOND)) {
            assert_true(turn < 5000);
            for (rp_link_event event; server->poll(server, &event);) {
                assert_int_not_equal(event.link, 0);
                if (event.kind != RP_LINK_OPENED) continue;
                server->send(server, event.link, RP_RELIABLE, (rp_bytes){(const uint8_t *)"x", 1});
            }
            for (rp_link_event event; client->poll(client, &event);) {
                if (event.kind == RP_LINK_RECEIVED) heard = event.link;
            }
        }
        assert_int_equal(heard, 1);
        assert_arrive(server, client, 3);
        assert_arrive(client, server, 3);
    }
    client->destroy(client);
    server->destroy(server);
}

/// With ENet's own waits, which double from 500 ms, these losses would take over two minutes.
static void a_connect_and_a_first_packet_are_sent_again_at_a_steady_pace(void **state) {
    (void)state;
    rp_error error;
    int port = 0;
    rp_network *server = rp_enet_listen("127.0.0.1", &port, 0, &error), *client = rp_enet_client();
    relay between = open_relay(port);
    between.to_lose[0] = between.to_lose[1] = 8;
    client->aim(client, "127.0.0.1", ntohs(between.own.sin_port), &error);
    client->dial(client);
    bool heard = false;
    for (int turn = 0; !heard; turn++, rp_sleep(2 * RP_MILLISECOND)) {
        assert_true(turn < 3000);
        for (rp_link_event event; client->poll(client, &event);) {
            client->send(client, 0, RP_RELIABLE, (rp_bytes){(const uint8_t *)"x", 1});
            between.to_lose[0] = 9; // The first is the last step of the connect.
        }
        pass_on(&between);
        for (rp_link_event event; server->poll(server, &event);) {
            heard |= event.kind == RP_LINK_RECEIVED;
        }
    }
    client->destroy(client);
    server->destroy(server);
    close(between.socket);
    rp_buffer_free(&between.held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_that_jumps_between_1_and_80_ms_drops_nothing),
        cmocka_unit_test(enet_takes_our_datagrams_past_its_counter_and_on_a_slot_used_again),
        cmocka_unit_test(a_client_holds_two_links_and_dials_one_without_harm_to_the_other),
        cmocka_unit_test(a_connect_and_a_first_packet_are_sent_again_at_a_steady_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
