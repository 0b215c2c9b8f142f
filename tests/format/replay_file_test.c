#include "format/replay_file.h"
#include "support/testing.h"

static bool passes_with_latecomer(const char *name, rp_error *error) {
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, 2, 1);
    header.players[1] = (rp_player){""};
    rp_recording recording;
    assert_true(rp_recording_start(&recording, game, &header, error));
    rp_recording_step(&recording);
    rp_player latecomer = rp_player_preset(game, name, false);
    assert_true(rp_recording_join(&recording, 1, &latecomer));
    rp_recording_abandon(&recording);
    rp_outline outline;
    bool passes =
        rp_replay_inspect(rp_buffer_bytes(&recording.file), test_library(), &outline, error);
    rp_recording_free(&recording);
    return passes;
}

static void a_name_that_joins_in_mid_match_must_be_printable_too(void **state) {
    (void)state;
    rp_error error;
    assert_true(passes_with_latecomer("ada", &error));
    assert_false(passes_with_latecomer("ada\xff", &error));
    assert_contains(error.message, "not printable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_that_joins_in_mid_match_must_be_printable_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
