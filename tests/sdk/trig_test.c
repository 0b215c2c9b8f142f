#include "support/testing.h"

#include <math.h>
#include <reprise/reprise.h>

static double any_up_to(rp_random *random, double limit) {
    return ((double)rp_random_next(random) / 0x1p63 - 1) * limit;
}

static void sine_and_cosine_agree_with_the_c_library(void **state) {
    (void)state;
    rp_random random = {1};
    for (int i = 0; i < 100000; i++) {
        double angle = any_up_to(&random, i % 2 ? 7 : 1e6);
        assert_true(fabs(rp_sin(angle) - sin(angle)) < 1e-15);
        assert_true(fabs(rp_cos(angle) - cos(angle)) < 1e-15);
    }
}

static void atan2_agrees_with_the_c_library(void **state) {
    (void)state;
    rp_random random = {2};
    for (int i = 0; i < 100000; i++) {
        double y = i % 50 == 1 ? 0 : any_up_to(&random, pow(10, i % 7));
        double x = i % 50 == 2 ? 0 : any_up_to(&random, pow(10, i % 5));
        assert_true(fabs(rp_atan2(y, x) - atan2(y, x)) < 1e-15);
    }
}

static void odd_arguments_give_no_nan(void **state) {
    (void)state;
    assert_true(rp_sin(INFINITY) == 0 && rp_cos(NAN) == 1 && rp_atan2(0, 0) == 0);
    assert_true(fabs(rp_sin(9e14)) <= 1);
}

static void fixed_point_is_exact_at_right_angles(void **state) {
    (void)state;
    rp_fixed up = rp_fixed_atan2(5, 0);
    assert_int_equal(rp_fixed_sin(up), RP_FIXED_ONE);
    assert_int_equal(rp_fixed_sin(-up), -RP_FIXED_ONE);
    assert_int_equal(rp_fixed_cos(up), 0);
    assert_int_equal(rp_fixed_cos(rp_fixed_atan2(0, -5)), -RP_FIXED_ONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_the_c_library),
        cmocka_unit_test(atan2_agrees_with_the_c_library),
        cmocka_unit_test(odd_arguments_give_no_nan),
        cmocka_unit_test(fixed_point_is_exact_at_right_angles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
