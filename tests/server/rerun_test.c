#include "archive/rerun.h"
#include "support/testing.h"

static void a_rerun_stops_at_its_deadline_or_when_cancelled(void **state) {
    (void)state;
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, 2, 1);
    rp_recording recording = test_bot_match(game, &header, 600);
    rp_bytes file = rp_buffer_bytes(&recording.file);
    rp_outline outline;
    rp_error error;
    assert_true(rp_replay_outline(file, &outline, &error));

    atomic_bool cancelled = true;
    rp_rerun_limit limits[] = {{.deadline = rp_now() - 1}, {.cancelled = &cancelled}};
    for (int i = 0; i < RP_COUNT(limits); i++) {
        assert_null(rp_rerun(file, &outline, game, &limits[i], &error));
        assert_true(limits[i].reached);
        assert_contains(error.message, "too long");
    }
    rp_rerun_limit ample = {.deadline = rp_now() + 3600 * RP_SECOND};
    rp_results *results = rp_rerun(file, &outline, game, &ample, &error);
    assert_int_equal(results->state_hash, rp_match_hash(&recording.match));
    free(results);
    rp_recording_free(&recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rerun_stops_at_its_deadline_or_when_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
