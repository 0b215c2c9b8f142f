#include "support/testing.h"

#include <reprise/random.h>

static void products_and_quotients_mirror_about_zero(void **state) {
    (void)state;
    assert_int_equal(rp_fixed_mul(RP_FIXED(1.5), RP_FIXED(-2.25)), RP_FIXED(-3.375));
    assert_int_equal(rp_fixed_mul(-7, RP_FIXED(0.5)), -rp_fixed_mul(7, RP_FIXED(0.5)));
    assert_int_equal(rp_fixed_div(RP_FIXED(-1), RP_FIXED(3)), -21845);
    assert_int_equal(rp_fixed_floor(RP_FIXED(-0.25)), -1);
}

static void a_square_root_is_the_largest_that_fits(void **state) {
    (void)state;
    rp_random random = {1};
    for (int i = 0; i < 2000; i++) {
        rp_fixed value = (rp_fixed)(rp_random_next(&random) >> (18 + i % 46));
        uint64_t root = (uint64_t)rp_fixed_sqrt(value), square = (uint64_t)value * RP_FIXED_ONE;
        assert_true(root * root <= square && (root + 1) * (root + 1) > square);
    }
}

static void the_generator_is_splitmix64_and_covers_its_range(void **state) {
    (void)state;
    rp_random random = {0};
    assert_int_equal(rp_random_next(&random), UINT64_C(0xe220a8397b1dcdaf));
    int counts[5] = {0};
    for (int i = 0; i < 5000; i++) counts[rp_random_between(&random, -2, 2) + 2]++;
    for (int i = 0; i < RP_COUNT(counts); i++) assert_in_range(counts[i], 900, 1100);
    for (int i = 0; i < 100; i++) assert_true(rp_random_between(&random, 0, INT32_MAX) >= 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_and_quotients_mirror_about_zero),
        cmocka_unit_test(a_square_root_is_the_largest_that_fits),
        cmocka_unit_test(the_generator_is_splitmix64_and_covers_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
