// Dialling by name, with a resolver that answers only when the test lets it.
#include "support/testing.h"
#include "sys/clock.h"
#include "udp/enet_network.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool resolver_stalls;
static atomic_int lookups_begun, lookups_ended;

// These take the place of the C library's, so no query leaves the program.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
    (void)service, (void)hints;
    static struct sockaddr_in loopback;
    static struct addrinfo answer = {.ai_family = AF_INET,
                                     .ai_addrlen = sizeof loopback,
                                     .ai_addr = (struct sockaddr *)&loopback};
    lookups_begun++;
    for (int turn = 0; resolver_stalls && turn < 5000; turn++) rp_sleep(RP_MILLISECOND);
    const bool known = strcmp(name, "nosuchhost") != 0;
    if (known && !loopback.sin_family) {
        loopback = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    }
    *found = &answer;
    lookups_ended++;
    return known ? 0 : EAI_NONAME;
}

void freeaddrinfo(struct addrinfo *found) {
    (void)found;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef struct fixture {
    rp_network *server, *client;
    int port;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = RP_NEW(fixture);
    f->server = rp_enet_listen("127.0.0.1", &f->port, 0, &(rp_error){""});
    f->client = rp_enet_client();
    lookups_begun = lookups_ended = 0;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    resolver_stalls = false;
    f->client->destroy(f->client);
    f->server->destroy(f->server);
    free(f);
    return 0;
}

static void dial(fixture *f, const char *host) {
    f->client->dial(f->client, 1, host, f->port);
}

static rp_link_event next_event(fixture *f) {
    rp_link_event event;
    for (int turn = 0; !f->client->poll(f->client, &event); turn++) {
        assert_true(turn < 4000);
        while (f->server->poll(f->server, &event)) continue;
        f->client->wait(f->client, RP_MILLISECOND);
    }
    assert_int_equal(event.link, 1);
    return event;
}

static void a_slow_name_blocks_nothing_and_is_dialled_when_it_is_found(void **state) {
    fixture *f = *state;
    resolver_stalls = true;
    dial(f, "slow");
    f->client->flush(f->client);
    assert_false(f->client->poll(f->client, &(rp_link_event){0}));
    assert_int_equal(lookups_ended, 0);

    resolver_stalls = false;
    rp_link_event event = next_event(f);
    assert_int_equal(event.kind, RP_LINK_OPENED);
    assert_null(event.reason);
}

static void a_number_is_not_looked_up(void **state) {
    dial(*state, "127.0.0.1");
    assert_int_equal(next_event(*state).kind, RP_LINK_OPENED);
    assert_int_equal(lookups_begun, 0);
}

static void an_unknown_name_closes_the_link_and_is_asked_for_again_by_the_next_dial(void **state) {
    for (int use = 1; use <= 2; use++) {
        dial(*state, "nosuchhost");
        rp_link_event event = next_event(*state);
        assert_int_equal(event.kind, RP_LINK_CLOSED);
        assert_string_equal(event.reason, "cannot find an IPv4 address for nosuchhost");
        assert_int_equal(lookups_begun, use);
    }
}

static void a_network_is_destroyed_without_waiting_for_its_lookup(void **state) {
    fixture *f = *state;
    resolver_stalls = true;
    dial(f, "slow");
    f->client->destroy(f->client);
    f->client = rp_enet_client();
    assert_int_equal(lookups_ended, 0);

    resolver_stalls = false;
    while (!lookups_ended) rp_sleep(RP_MILLISECOND);
    rp_sleep(50 * RP_MILLISECOND); // For the thread to end, so that a leak would be reported.
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_slow_name_blocks_nothing_and_is_dialled_when_it_is_found),
        TEST(a_number_is_not_looked_up),
        TEST(an_unknown_name_closes_the_link_and_is_asked_for_again_by_the_next_dial),
        TEST(a_network_is_destroyed_without_waiting_for_its_lookup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
