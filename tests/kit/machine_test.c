#include "kit/machine.h"
#include "support/testing.h"

enum { LOCKED, PAYING, OPEN };

typedef struct turnstile {
    rp_machine machine;
    int coins;
} turnstile;

static int stay_locked(void *subject) {
    (void)subject;
    return RP_REST;
}

static int take_coin(void *subject) {
    ((turnstile *)subject)->coins++;
    return OPEN;
}

static int stay_open_for_two_runs(void *subject) {
    return ((turnstile *)subject)->machine.age < 2 ? RP_REST : LOCKED;
}

static void one_run_passes_through_states_until_one_rests(void **state) {
    (void)state;
    const rp_machine_step steps[] = {stay_locked, take_coin, stay_open_for_two_runs};
    const rp_machine expected[] = {{OPEN, 1}, {OPEN, 2}, {LOCKED, 1}, {LOCKED, 2}};
    turnstile gate = {0};
    rp_machine_enter(&gate.machine, PAYING);
    for (int run = 0; run < RP_COUNT(expected); run++) {
        rp_machine_run(&gate.machine, steps, &gate);
        assert_memory_equal(&gate.machine, &expected[run], sizeof gate.machine);
    }
    assert_int_equal(gate.coins, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_passes_through_states_until_one_rests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
