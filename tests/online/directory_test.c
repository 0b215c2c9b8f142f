#include "directory/directory.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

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
    rp_directory_set_load(directory, 7001, 0, 0);
    assert_int_equal(rp_directory_find_space(directory, 1).port, 7001);
    rp_directory_destroy(directory);
}

static void a_room_is_found_by_code_match_player_and_rules_until_it_is_removed(void **state) {
    (void)state;
    rp_directory *directory = rp_directory_create(7000, 2);
    const rp_room_settings settings = {rp_rules_preset(test_game("arena"), 0)};
    const rp_listed_room room = {
        {settings, .code = "abcd2345", .match_id = "0123456789abc"}, 7001, 1};
    rp_join wanted = {RP_JOIN_QUICK, settings, .player_count = 1};
    rp_directory_put(directory, &room, (const char *[]){"Zo\u00eb"}, 1);

    assert_int_equal(rp_directory_find_code(directory, "abcd2345").port, 7001);
    assert_int_equal(rp_directory_find_match(directory, "0123456789abc").port, 7001);
    assert_int_equal(rp_directory_find_player(directory, "arena", "ZO\u00cb").port, 7001);
    assert_int_equal(rp_directory_find_player(directory, "heights", "Zo\u00eb").port, 0);
    assert_int_equal(rp_directory_find_suitable(directory, &wanted).port, 7001);
    wanted.player_count = 2;
    assert_int_equal(rp_directory_find_suitable(directory, &wanted).port, 0);
    rp_directory_remove(directory, "abcd2345");
    assert_int_equal(rp_directory_find_code(directory, "abcd2345").port, 0);
    rp_directory_destroy(directory);
}

static void a_held_room_is_listed_with_the_match_on_show_unless_that_is_private(void **state) {
    (void)state;
    rp_directory *directory = rp_directory_create(7000, 1);
    const rp_listed_room room = {{.code = "abcd2345", .match_id = "third"}, 7000};
    rp_directory_put(directory, &room, NULL, 0);
    rp_directory_hold(directory, "abcd2345", "first", false);
    rp_directory_remove(directory, "abcd2345");
    json_t *rooms = rp_directory_json(directory, false);
    assert_string_equal(json_string_value(json_object_get(json_array_get(rooms, 0), "match")),
                        "first");
    assert_int_equal(rp_directory_find_code(directory, "abcd2345").port, 0);
    json_decref(rooms);

    rp_directory_hold(directory, "abcd2345", "second", true);
    rooms = rp_directory_json(directory, false);
    assert_int_equal(json_array_size(rooms), 0);
    json_decref(rooms);
    rp_directory_hold(directory, "abcd2345", NULL, false);
    assert_null(rp_directory_room_json(directory, "abcd2345"));
    rp_directory_destroy(directory);
}

static void copy_shards(rp_directory *from, rp_directory *to, rp_time now) {
    for (int i = 0; i < RP_DIRECTORY_SHARDS; i++) {
        char name[RP_SHARD_NAME_SIZE];
        rp_buffer shard = {0};
        snprintf(name, sizeof name, "far.%d", i);
        rp_directory_write_shard(from, i, "far.test:7000", true, &shard);
        if (shard.size)
            assert_true(rp_directory_read_shard(to, name, rp_buffer_bytes(&shard), now));
        rp_buffer_free(&shard);
    }
}

static size_t size_of(void (*list)(rp_directory *, rp_buffer *), rp_directory *directory) {
    rp_buffer body = {0};
    list(directory, &body);
    size_t size = body.size;
    rp_buffer_free(&body);
    return size;
}

static void another_servers_private_room_is_found_by_its_code_alone(void **state) {
    (void)state;
    rp_directory *far = rp_directory_create(7000, 2), *near = rp_directory_create(8000, 1);
    const rp_room_settings settings = {rp_rules_preset(test_game("arena"), 0), .is_private = true};
    rp_directory_put(far, &(rp_listed_room){{settings, .code = "abcd2345"}, 7001, 1}, NULL, 0);
    rp_directory_put(far, &(rp_listed_room){{settings, .code = "efgh6789"}, 7000, 1}, NULL, 0);
    copy_shards(far, near, 1);

    rp_place place = rp_directory_find_code(near, "abcd2345");
    assert_string_equal(place.server, "far.test:7000");
    assert_int_equal(place.port, 7001);
    assert_int_equal(size_of(rp_directory_list, near), 0);
    assert_int_equal(size_of(rp_directory_list_servers, near), 1 + strlen("far.test:7000"));
    assert_false(rp_directory_read_shard(near, "junk", (rp_bytes){(uint8_t *)"\1a\7", 3}, 1));

    rp_directory_remove(far, "abcd2345");
    copy_shards(far, near, 2);
    assert_int_equal(rp_directory_find_code(near, "abcd2345").port, 0);
    assert_int_equal(rp_directory_find_code(near, "efgh6789").port, 7000);
    rp_directory_drop_shards(near, 3);
    assert_int_equal(rp_directory_find_code(near, "efgh6789").port, 0);
    assert_int_equal(size_of(rp_directory_list_servers, near), 0);
    rp_directory_destroy(far);
    rp_directory_destroy(near);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_room_is_listed_with_the_match_on_show_unless_that_is_private),
        cmocka_unit_test(newcomers_stay_together_until_their_host_is_well_ahead),
        cmocka_unit_test(a_room_is_found_by_code_match_player_and_rules_until_it_is_removed),
        cmocka_unit_test(another_servers_private_room_is_found_by_its_code_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
