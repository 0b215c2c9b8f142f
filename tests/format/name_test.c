#include "format/name.h"
#include "support/testing.h"

static void a_name_is_trimmed_composed_and_rid_of_what_cannot_be_seen(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"  ada \t lovelace\r\n", "ada lovelace"},
        {"Zoe\u0308", "Zo\u00eb"},
        {"a\u200bd\u202ea\ufeff\u3164", "ada"},
        {"\u3000\u82b1\u5b50\u00a0", "\u82b1\u5b50"},
        {"Zoe\u200d\u0308", "Zo\u00eb"},
        {"\u212a\u200d", "K"},
        {"\u200c\u0645\u06cc\u200c\u200c\u0631\u0648", "\u0645\u06cc\u200c\u0631\u0648"},
        {"\u2764\ufe0f\u200d\U0001f525", "\u2764\ufe0f\u200d\U0001f525"},
        {"<b>\"=1+1\"", "<b>\"=1+1\""},
    };
    for (int i = 0; i < RP_COUNT(cases); i++) {
        char name[RP_NAME_SIZE];
        assert_true(rp_name_clean(cases[i][0], name, &(rp_error){""}));
        assert_string_equal(name, cases[i][1]);
        assert_true(rp_name_is_clean(name));
    }
}

static void what_is_no_name_is_refused_with_the_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {" \u200b\u2800 ", "1 to 24"}, {"abcdefghijklmnopqrstuvwxy", "not 25"},
        {"a\x1b[2J", "U+001B"},        {"\u0301a", "U+0301"},
        {"caf\xe9", "UTF-8"},
    };
    for (int i = 0; i < RP_COUNT(cases); i++) {
        char name[RP_NAME_SIZE];
        rp_error error;
        assert_false(rp_name_clean(cases[i][0], name, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_stored_name_may_hold_a_character_that_this_unicode_lacks(void **state) {
    (void)state;
    char name[RP_NAME_SIZE];
    assert_false(rp_name_clean("ada\U00050000", name, &(rp_error){""}));
    assert_true(rp_name_is_clean("ada\U00050000"));
    assert_false(rp_name_is_clean("ada\u202e"));
}

static void assert_folds_to(char *folded, const char *expected) {
    assert_string_equal(folded, expected);
    free(folded);
}

static void case_and_width_never_tell_names_apart_and_accents_do(void **state) {
    (void)state;
    assert_folds_to(rp_name_fold("STRA\u00dfE"), "strasse");
    assert_folds_to(rp_name_fold("\uff21da"), "ada");
    assert_folds_to(rp_name_fold("ZO\u00cb"), "zo\u00eb");
    assert_folds_to(rp_name_fold("\u06cc\u200c\u0631"), "\u06cc\u0631");
    assert_folds_to(rp_name_fold_loosely(" ZO\u00cb"), "zoe");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_trimmed_composed_and_rid_of_what_cannot_be_seen),
        cmocka_unit_test(what_is_no_name_is_refused_with_the_cause),
        cmocka_unit_test(a_stored_name_may_hold_a_character_that_this_unicode_lacks),
        cmocka_unit_test(case_and_width_never_tell_names_apart_and_accents_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
