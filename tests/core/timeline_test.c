#include "core/hash.h"
#include "core/timeline.h"
#include "support/testing.h"

#include <reprise/random.h>

enum { TICKS = 6000 };

static rp_recording recording;
static rp_outline outline;
static uint64_t hashes[TICKS + 1];

static int record_match(void **state) {
    (void)state;
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, 24, 3);
    header.rules.options[0] = TICKS / 60;
    recording = test_bot_match(game, &header, UINT32_MAX);
    rp_playback straight;
    rp_error error;
    assert_true(rp_replay_outline(rp_buffer_bytes(&recording.file), &outline, &error));
    assert_true(rp_playback_start(&straight, game, &header, outline.log_offset, &error));
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        assert_true(rp_playback_run(&straight, rp_buffer_bytes(&recording.file), tick, &error));
        hashes[tick] = rp_match_hash(&straight.match);
    }
    rp_playback_free(&straight);
    return 0;
}

static rp_timeline *open_first(size_t size, size_t keyframe_budget) {
    rp_timeline *timeline =
        rp_timeline_open(test_game("arena"), (rp_bytes){recording.file.data, size}, keyframe_budget,
                         &(rp_error){""});
    assert_non_null(timeline);
    return timeline;
}

static void assert_shows(rp_timeline *timeline, uint32_t tick) {
    rp_timeline_seek(timeline, tick);
    const rp_match *match = rp_timeline_match(timeline);
    assert_int_equal(match->tick, tick);
    assert_int_equal(rp_match_hash(match), hashes[tick]);
    assert_int_equal(rp_hash(rp_timeline_previous(timeline), match->game->state_size),
                     hashes[tick ? tick - 1 : 0]);
}

static void any_seek_shows_what_playing_straight_through_does(void **state) {
    (void)state;
    const size_t budgets[] = {0, 80000, 1};
    rp_random random = {4};
    for (int i = 0; i < RP_COUNT(budgets); i++) {
        rp_timeline *timeline = open_first(recording.file.size, budgets[i]);
        for (int seek = 0; seek < 20; seek++) {
            uint32_t tick = rp_random_between(&random, 1, TICKS);
            assert_shows(timeline, tick);
            assert_shows(timeline, tick - 1);
        }
        assert_shows(timeline, TICKS);
        assert_shows(timeline, 0);
        assert_null(rp_timeline_fault(timeline));
        rp_timeline_close(timeline);
    }
}

static void bytes_that_arrive_in_any_pieces_play_as_far_as_they_go(void **state) {
    (void)state;
    rp_random random = {5};
    rp_timeline *timeline = open_first(outline.log_offset, 0);
    for (size_t at = outline.log_offset; at < recording.file.size;) {
        rp_bytes piece = rp_bytes_up_to(rp_bytes_from(rp_buffer_bytes(&recording.file), at),
                                        rp_random_below(&random, 3000));
        assert_true(rp_timeline_append(timeline, piece, 0, &(rp_error){""}));
        assert_shows(timeline, rp_timeline_length(timeline));
        at += piece.size;
    }
    assert_int_equal(rp_timeline_length(timeline), TICKS);
    assert_int_equal(rp_timeline_outline(timeline)->status, RP_STATUS_FINISHED);
    rp_timeline_close(timeline);
}

static void all_marks_are_found_though_the_state_keeps_only_the_latest(void **state) {
    (void)state;
    rp_report report;
    rp_match_report(&recording.match, &report);
    rp_timeline *timeline = open_first(recording.file.size, 0);
    while (rp_timeline_survey(timeline, 777)) {
    }
    int count;
    const rp_mark *marks = rp_timeline_marks(timeline, &count);
    assert_true(count > RP_RECENT_MARKS);
    assert_int_equal(count, report.marks.count);
    for (int i = 1; i < count; i++) assert_true(marks[i - 1].tick <= marks[i].tick);
    rp_timeline_close(timeline);
}

static bool (*true_update)(void *, const rp_input *, uint32_t);

static bool drifting_update(void *state, const rp_input *inputs, uint32_t tick) {
    if (tick == 1000) *(uint8_t *)state ^= 1;
    return true_update(state, inputs, tick);
}

static void a_game_that_plays_otherwise_is_caught_at_the_next_hash(void **state) {
    (void)state;
    rp_game changed = *test_game("arena");
    true_update = changed.update;
    changed.update = drifting_update;
    rp_timeline *timeline =
        rp_timeline_open(&changed, rp_buffer_bytes(&recording.file), 0, &(rp_error){""});
    rp_timeline_seek(timeline, 1100);
    assert_null(rp_timeline_fault(timeline));
    rp_timeline_seek(timeline, TICKS);
    assert_contains(rp_timeline_fault(timeline), "from tick 1200");
    rp_timeline_close(timeline);
}

static void scores_are_those_of_their_ticks_however_long_the_match(void **state) {
    (void)state;
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, 24, 3);
    header.rules.options[0] = 200;
    rp_recording race = test_bot_match(game, &header, 9001);
    assert_true(race.match.tick > 512 * 16);
    rp_timeline *timeline = rp_timeline_open(game, rp_buffer_bytes(&race.file), 0, &(rp_error){""});
    rp_timeline_survey(timeline, 21);
    rp_scores scores = rp_timeline_scores(timeline);
    assert_int_equal(rp_scores_row(scores, scores.count - 1)[0], 21);
    while (rp_timeline_survey(timeline, 333)) rp_timeline_scores(timeline);

    scores = rp_timeline_scores(timeline);
    assert_in_range(scores.count, 256, 513);
    assert_true(rp_scores_row(scores, scores.count - 1)[1] > 0);
    rp_playback straight;
    rp_error error;
    assert_true(rp_playback_start(&straight, game, &header,
                                  rp_timeline_outline(timeline)->log_offset, &error));
    for (int i = 0; i < scores.count; i++) {
        const int32_t *row = rp_scores_row(scores, i);
        assert_int_equal(row[0], i + 1 < scores.count ? (uint32_t)i * 32 : race.match.tick);
        assert_true(rp_playback_run(&straight, rp_buffer_bytes(&race.file), row[0], &error));
        rp_report report;
        rp_match_report(&straight.match, &report);
        assert_true(row[1] == report.seats[0].score && row[2] == report.seats[1].score);
    }
    rp_playback_free(&straight);
    rp_timeline_close(timeline);
    rp_recording_free(&race);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_those_of_their_ticks_however_long_the_match),
        cmocka_unit_test(any_seek_shows_what_playing_straight_through_does),
        cmocka_unit_test(bytes_that_arrive_in_any_pieces_play_as_far_as_they_go),
        cmocka_unit_test(all_marks_are_found_though_the_state_keeps_only_the_latest),
        cmocka_unit_test(a_game_that_plays_otherwise_is_caught_at_the_next_hash),
    };
    return cmocka_run_group_tests(tests, record_match, NULL);
}
