// Random matches and lobbies. REPRISE_SEEDS=FIRST-LAST picks which; the default is a quick share.
#include "simulator/scenarios.h"

#include <inttypes.h>

static uint64_t current_seed;

static void for_each_seed(const char *quick_share, void (*check)(uint64_t seed)) {
    const char *range = getenv("REPRISE_SEEDS");
    char *rest = NULL;
    uint64_t first = strtoull(range ? range : quick_share, &rest, 10);
    uint64_t last = *rest == '-' ? strtoull(rest + 1, NULL, 10) : first;
    for (current_seed = first; current_seed <= last; current_seed++) check(current_seed);
    current_seed = 0;
}

static int name_any_failed_seed(void **state) {
    (void)state;
    if (current_seed) fprintf(stderr, "To see it again: REPRISE_SEEDS=%" PRIu64 "\n", current_seed);
    return 0;
}

static void any_network_ends_in_the_servers_state_with_every_press_played_once(void **state) {
    (void)state;
    for_each_seed("1-100", sim_random_match);
}

static void any_order_of_requests_leaves_true_matches_and_an_empty_host(void **state) {
    (void)state;
    for_each_seed("1-20", sim_random_lobby);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(
            any_network_ends_in_the_servers_state_with_every_press_played_once,
            name_any_failed_seed),
        cmocka_unit_test_teardown(any_order_of_requests_leaves_true_matches_and_an_empty_host,
                                  name_any_failed_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
