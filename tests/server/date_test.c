#include "model/date.h"
#include "support/testing.h"

enum { MIDNIGHT = 1801353600, NOON = MIDNIGHT + 12 * 3600 }; // Of 2027-01-31.

static void each_spelling_names_its_period(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t first, length;
    } cases[] = {
        {"2027-01-31", MIDNIGHT, 86400},        {" 2027/1/31 ", MIDNIGHT, 86400},
        {"20270131", MIDNIGHT, 86400},          {"2027-01-31 12:00", NOON, 60},
        {"2027-01-31t12:00:00z", NOON, 1},      {"2027-01-31T12:00:00.999Z", NOON, 1},
        {"2027-01-31T14:30:00+02:30", NOON, 1}, {"2027-01-31T14:00:00 0200", NOON, 1},
        {"2027-01-31T07:00:00-05", NOON, 1},
    };
    for (int i = 0; i < RP_COUNT(cases); i++) {
        rp_period period;
        assert_true(rp_parse_date(cases[i].text, &period));
        assert_int_equal(period.first, cases[i].first);
        assert_int_equal(period.last, cases[i].first + cases[i].length - 1);
    }
}

static void ambiguous_and_impossible_dates_are_refused(void **state) {
    (void)state;
    const char *const cases[] = {"",           "yesterday",        "01/02/2027",
                                 "2027-02-30", "2027-00-10",       "2027-01-00",
                                 "2027-13-01", "2027-01",          "2027-01-31T",
                                 "1801353600", "2027-01-31T24:00", "2027-01-31T12:00Zx"};
    for (int i = 0; i < RP_COUNT(cases); i++) {
        if (rp_parse_date(cases[i], &(rp_period){0})) fail_msg("took \"%s\"", cases[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_names_its_period),
        cmocka_unit_test(ambiguous_and_impossible_dates_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
