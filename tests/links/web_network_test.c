// A host's network of both kinds of link, with a socket pair in the place of a browser.
#include "links/web_network.h"
#include "support/testing.h"

#include <sys/socket.h>
#include <unistd.h>

typedef struct fixture {
    rp_web_network *web;
    rp_network *network;
} fixture;

static int set_up(void **state) {
    int port = 0;
    fixture *f = *state = RP_NEW(fixture);
    rp_network *enet = rp_enet_listen("127.0.0.1", &port, 0, &(rp_error){""});
    f->web = rp_web_network_create(enet, port, 0);
    f->network = rp_web_network_join(f->web);
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    f->network->destroy(f->network);
    free(f);
    return 0;
}

/// Gives the browser's end.
static int open_link(fixture *f, int expected_number) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    rp_web_network_admit(f->web, &(rp_web_arrival){ends[0]});
    rp_link_event event;
    assert_true(f->network->poll(f->network, &event));
    assert_int_equal(event.kind, RP_LINK_OPENED);
    assert_int_equal(event.link, expected_number);
    assert_false(f->network->poll(f->network, &event));
    return ends[1];
}

static void a_full_socket_loses_datagrams_and_keeps_messages(void **state) {
    enum { SIZE = 100, FRAME_SIZE = 3 + SIZE, COUNT = 10000 };
    static const uint8_t bytes[SIZE];
    rp_network *network = ((fixture *)*state)->network;
    const int browser = open_link(*state, 0);
    for (int i = 0; i < COUNT; i++) {
        network->send(network, 0, RP_UNRELIABLE, (rp_bytes){bytes, SIZE});
        network->flush(network);
    }
    assert_in_range(network->backlog(network, 0), 1, FRAME_SIZE);
    network->send(network, 0, RP_RELIABLE, (rp_bytes){bytes, SIZE});

    int received[RP_CHANNEL_COUNT] = {0};
    for (uint8_t frame[FRAME_SIZE]; read(browser, frame, FRAME_SIZE) == FRAME_SIZE;) {
        received[frame[2]]++;
        network->flush(network);
    }
    assert_int_equal(received[RP_RELIABLE], 1);
    assert_in_range(received[RP_UNRELIABLE], 1, COUNT / 2);
    assert_int_equal(network->backlog(network, 0), 0);
    close(browser);
}

static void a_link_that_is_hung_up_gives_no_more_events_and_frees_its_number(void **state) {
    static const uint8_t two_frames[] = {0x82, 0x82, 0, 0, 0, 0, 0, 'a',
                                         0x82, 0x82, 0, 0, 0, 0, 1, 'b'};
    rp_network *network = ((fixture *)*state)->network;
    const int first = open_link(*state, 0), second = open_link(*state, 1);
    assert_int_equal(write(first, two_frames, sizeof two_frames), sizeof two_frames);
    rp_link_event event;
    assert_true(network->poll(network, &event));
    assert_int_equal(event.packet.data[0], 'a');
    network->hang_up(network, event.link);
    assert_false(network->poll(network, &event));

    const int third = open_link(*state, 0);
    close(first);
    assert_false(network->poll(network, &event));
    close(second);
    close(third);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_full_socket_loses_datagrams_and_keeps_messages, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(
            a_link_that_is_hung_up_gives_no_more_events_and_frees_its_number, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
