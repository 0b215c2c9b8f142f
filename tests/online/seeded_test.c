// Random matches. REPRISE_SEEDS=FIRST-LAST picks which; the default is a quick share.
#include "simulator/scenarios.h"

#include <inttypes.h>

static uint64_t current_seed;

static void any_network_ends_in_the_servers_state_with_every_press_played_once(void **state) {
    (void)state;
    const char *range = getenv("REPRISE_SEEDS");
    char *rest = NULL;
    uint64_t first = strtoull(range ? range : "1-100", &rest, 10);
    uint64_t last = *rest == '-' ? strtoull(rest + 1, NULL, 10) : first;
    for (current_seed = first; current_seed <= last; current_seed++) sim_random_match(current_seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_network_ends_in_the_servers_state_with_every_press_played_once),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed) fprintf(stderr, "To see it again: REPRISE_SEEDS=%" PRIu64 "\n", current_seed);
    return failed;
}
