#include "directory/directory.h"
#include "support/testing.h"

static void newcomers_stay_together_until_their_host_is_well_ahead(void **state) {
    (void)state;
    rp_directory *directory = rp_directory_create(7000, 3);
    int loads[3] = {0}, switches = 0, last_port = 7000;
    for (int room = 0; room < 300; room++) {
        int port = rp_directory_find_space(directory, 4).port;
        loads[port - 7000] += 4;
        switches += port != last_port;
        last_port = port;
    }
    for (int i = 0; i < 3; i++) assert_in_range(loads[i], 380, 420);
    assert_true(switches < 75);
    rp_directory_set_load(directory, 7001, 0);
    assert_int_equal(rp_directory_find_space(directory, 1).port, 7001);
    rp_directory_destroy(directory);
}

static void a_room_is_found_by_code_match_player_and_rules_until_it_is_removed(void **state) {
    (void)state;
    rp_directory *directory = rp_directory_create(7000, 2);
    const rp_room_settings settings = {rp_rules_preset(test_game("arena"), 0)};
    const rp_listed_room room = {
        {settings, .code = "abcd2345", .match_id = "0123456789abc"}, 7001, 1};
    rp_join wish = {RP_JOIN_QUICK, settings, .player_count = 1};
    rp_directory_put(directory, &room, (const char *[]){"Zo\u00eb"}, 1);

    assert_int_equal(rp_directory_find_code(directory, "abcd2345").port, 7001);
    assert_int_equal(rp_directory_find_match(directory, "0123456789abc").port, 7001);
    assert_int_equal(rp_directory_find_player(directory, "arena", "ZO\u00cb").port, 7001);
    assert_int_equal(rp_directory_find_player(directory, "heights", "Zo\u00eb").port, 0);
    assert_int_equal(rp_directory_find_suitable(directory, &wish).port, 7001);
    wish.player_count = 2;
    assert_int_equal(rp_directory_find_suitable(directory, &wish).port, 0);
    rp_directory_remove(directory, "abcd2345");
    assert_int_equal(rp_directory_find_code(directory, "abcd2345").port, 0);
    rp_directory_destroy(directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(newcomers_stay_together_until_their_host_is_well_ahead),
        cmocka_unit_test(a_room_is_found_by_code_match_player_and_rules_until_it_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
