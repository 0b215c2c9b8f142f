#include "core/renamer.h"
#include "support/testing.h"

#include <string.h>

/// Seat 0 goes away and comes back. Seat 1 passes to `second` at tick 20 and `third` at tick 30.
static rp_buffer record(const char *const names[4]) {
    const rp_game *game = test_game("caverns");
    rp_header header = test_header(game, NULL, 3, 1);
    rp_player players[4];
    for (int i = 0; i < 4; i++) players[i] = rp_player_preset(game, names[i], false);
    header.players[0] = players[0];
    header.players[1] = header.players[2] = (rp_player){0};
    rp_recording recording;
    assert_true(rp_recording_start(&recording, game, &header, &(rp_error){""}));
    for (int tick = 0; tick < 400; tick++) {
        if (tick == 5) rp_recording_absence(&recording, 0);
        if (tick == 7) assert_true(rp_recording_join(&recording, 0, &players[0]));
        if (tick == 10 || tick == 20 || tick == 30) {
            rp_recording_leave(&recording, 1, false);
            assert_true(rp_recording_join(&recording, 1, &players[tick / 10]));
        }
        rp_recording_change(&recording, (rp_change){.control = tick % 3});
        rp_recording_step(&recording);
    }
    rp_recording_abandon(&recording);
    rp_match_free(&recording.match);
    return recording.file;
}

static const char *const played[] = {"rude", "first", "second", "third"};

static rp_buffer rename_all(rp_bytes file, size_t piece) {
    rp_renamer *renamer = rp_renamer_create();
    rp_renamer_name(renamer, 0, "a much politer name", -1);
    rp_renamer_name(renamer, 1, "2nd", 20);
    rp_buffer renamed = {0};
    for (size_t at = 0; at < file.size; at += piece) {
        rp_bytes more = rp_renamer_feed(renamer, rp_bytes_up_to(rp_bytes_from(file, at), piece));
        rp_buffer_append(&renamed, more.data, more.size);
    }
    rp_renamer_destroy(renamer);
    return renamed;
}

static void a_renamed_replay_is_the_one_that_those_names_would_have_recorded(void **state) {
    (void)state;
    rp_buffer file = record(played);
    rp_buffer expected =
        record((const char *[]){"a much politer name", "Player 2", "2nd", "third"});
    for (size_t piece = 1; piece < 2 * file.size; piece *= 3) {
        rp_buffer renamed = rename_all(rp_buffer_bytes(&file), piece);
        assert_int_equal(renamed.size, expected.size);
        assert_memory_equal(renamed.data, expected.data, expected.size);
        rp_buffer_free(&renamed);
    }
    rp_buffer_free(&file);
    rp_buffer_free(&expected);
}

static void renaming_never_mends_a_damaged_replay(void **state) {
    (void)state;
    rp_buffer file = record(played);
    for (size_t at = 0; at < file.size; at++) {
        file.data[at] ^= 1 << at % 8;
        rp_buffer renamed = rename_all(rp_buffer_bytes(&file), 64);
        rp_outline outline;
        assert_false(rp_replay_outline(rp_buffer_bytes(&renamed), &outline, &(rp_error){""}) &&
                     outline.status != RP_STATUS_LIVE);
        rp_buffer_free(&renamed);
        file.data[at] ^= 1 << at % 8;
    }
    rp_buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_replay_is_the_one_that_those_names_would_have_recorded),
        cmocka_unit_test(renaming_never_mends_a_damaged_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
