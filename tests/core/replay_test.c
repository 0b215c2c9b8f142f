#include "core/hash.h"
#include "support/testing.h"

#include <string.h>

static int record_match(void **state) {
    rp_header header = test_header(test_game("arena"), NULL, 1, 5);
    header.rules.options[0] = 6;
    rp_recording recording = test_bot_match(test_game("arena"), &header, UINT32_MAX);
    *state = rp_duplicate(&recording, sizeof recording);
    return 0;
}

static int free_match(void **state) {
    rp_recording_free(*state);
    free(*state);
    return 0;
}

static bool verifies(rp_bytes file, rp_error *error) {
    rp_outline outline;
    rp_match match = {0};
    bool verified = rp_replay_outline(file, &outline, error) &&
                    rp_replay_require_end(&outline, error) &&
                    rp_replay_run(file, &outline, test_game("arena"), &match, error);
    rp_match_free(&match);
    return verified;
}

static void a_full_match_with_teams_and_axes_runs_again_to_the_same_state(void **state) {
    (void)state;
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, RP_MAX_SEATS, 9);
    header.players[0].options[0] = 2;
    rp_recording recording = test_bot_match(game, &header, UINT32_MAX);
    rp_outline outline;
    rp_match again;
    rp_error error;
    assert_true(rp_replay_outline(rp_buffer_bytes(&recording.file), &outline, &error));
    assert_true(rp_replay_run(rp_buffer_bytes(&recording.file), &outline, game, &again, &error));

    rp_report report;
    rp_match_report(&again, &report);
    assert_int_equal(outline.status, RP_STATUS_FINISHED);
    assert_memory_equal(again.state, recording.match.state, game->state_size);
    assert_true(report.seats[0].team == 2 && report.seats[2].team == 1 && report.marks.count > 0);
    rp_match_free(&again);
    rp_recording_free(&recording);
}

static void changing_any_byte_fails_verification(void **state) {
    rp_buffer *file = &((rp_recording *)*state)->file;
    rp_error error;
    assert_true(verifies(rp_buffer_bytes(file), &error));
    for (size_t at = 0; at < file->size; at++) {
        const uint8_t flip = 1U << at % 8;
        file->data[at] ^= flip;
        assert_false(verifies(rp_buffer_bytes(file), &error));
        file->data[at] ^= flip;
    }
}

static void a_file_cut_anywhere_is_called_truncated(void **state) {
    const rp_buffer *file = &((rp_recording *)*state)->file;
    for (size_t size = 1; size < file->size; size++) {
        rp_error error;
        assert_false(verifies((rp_bytes){file->data, size}, &error));
        assert_contains(error.message, "truncated");
    }
}

static void foreign_later_and_overlong_files_are_named_as_such(void **state) {
    rp_buffer *file = &((rp_recording *)*state)->file;
    rp_error error;
    assert_false(verifies((rp_bytes){(const uint8_t *)"PK\3\4 a zip", 10}, &error));
    assert_string_equal(error.message, "not a Reprise replay");
    rp_buffer_append(file, "", 1);
    assert_false(verifies(rp_buffer_bytes(file), &error));
    assert_contains(error.message, "bytes follow its end");
    file->data[4] = RP_FORMAT_VERSION + 1;
    assert_false(verifies(rp_buffer_bytes(file), &error));
    assert_contains(error.message, "upgrade Reprise");
}

static void a_forged_file_with_a_correct_checksum_is_untrue(void **state) {
    rp_buffer *file = &((rp_recording *)*state)->file;
    rp_outline outline;
    rp_error error;
    assert_true(rp_replay_outline(rp_buffer_bytes(file), &outline, &error));
    outline.header.rules.seed++;
    rp_buffer forged = {0};
    rp_header_write(&forged, &outline.header);
    rp_buffer_append(&forged, file->data + outline.log_offset, file->size - outline.log_offset - 8);
    uint64_t checksum = rp_hash(forged.data, forged.size);
    rp_buffer_append(&forged, &checksum, sizeof checksum);

    assert_false(verifies(rp_buffer_bytes(&forged), &error));
    assert_contains(error.message, "differs from tick 300");
    rp_buffer_free(&forged);
}

static void a_cut_file_can_be_closed_without_its_game(void **state) {
    rp_buffer *file = &((rp_recording *)*state)->file;
    rp_outline outline;
    rp_error error;
    file->size /= 2;
    assert_true(rp_replay_outline(rp_buffer_bytes(file), &outline, &error));
    const uint32_t reached = outline.end.tick + 3;
    rp_replay_interrupt(file, &outline, reached);

    assert_true(verifies(rp_buffer_bytes(file), &error));
    assert_true(rp_replay_outline(rp_buffer_bytes(file), &outline, &error));
    assert_true(outline.status == RP_STATUS_INTERRUPTED && outline.end.tick == reached);
}

static void resuming_at_any_tick_gives_the_file_that_playing_on_would(void **state) {
    (void)state;
    const rp_game *game = test_game("arena");
    const rp_header header = test_header(game, NULL, 1, 5);
    const uint32_t ticks[] = {0, 40, 299, 300, 301, 599};
    for (int i = 0; i < RP_COUNT(ticks); i++) {
        rp_recording first, second;
        rp_outline outline;
        rp_error error;
        assert_true(rp_recording_start(&first, game, &header, &error));
        rp_recording_set_input(&first, 0, &(rp_input){.values = {3}});
        while (first.match.tick < ticks[i]) rp_recording_step(&first);
        assert_true(rp_replay_outline(rp_buffer_bytes(&first.file), &outline, &error));
        assert_true(rp_recording_resume(&second, game, rp_buffer_bytes(&first.file), &outline,
                                        ticks[i], &error));
        while (rp_recording_step(&first)) rp_recording_step(&second);
        rp_recording_step(&second);

        assert_int_equal(second.file.size, first.file.size);
        assert_memory_equal(second.file.data, first.file.data, first.file.size);
        rp_recording_free(&first);
        rp_recording_free(&second);
    }
}

#define WITH_MATCH(test) cmocka_unit_test_setup_teardown(test, record_match, free_match)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_match_with_teams_and_axes_runs_again_to_the_same_state),
        WITH_MATCH(changing_any_byte_fails_verification),
        WITH_MATCH(a_file_cut_anywhere_is_called_truncated),
        WITH_MATCH(foreign_later_and_overlong_files_are_named_as_such),
        WITH_MATCH(a_forged_file_with_a_correct_checksum_is_untrue),
        WITH_MATCH(a_cut_file_can_be_closed_without_its_game),
        cmocka_unit_test(resuming_at_any_tick_gives_the_file_that_playing_on_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
