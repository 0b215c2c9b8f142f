// Going on from a tick of a replay, in one of its seats.
#include "core/offline.h"
#include "format/results.h"
#include "support/testing.h"

#include <string.h>

enum { MOVE_X, FIRE = 4, LENGTH = 600 };

/// Three people play Arena for ten seconds. The third comes at tick 100, and is away from 400.
static rp_timeline *open_original(void) {
    const rp_game *game = test_game("arena");
    rp_header header = test_header(game, NULL, 3, 5);
    strcpy(header.id, "abcdefghijklm");
    const rp_player third = header.players[2];
    header.players[2] = (rp_player){0};
    rp_recording recording;
    rp_bot bots[3] = {0};
    assert_true(rp_recording_start(&recording, game, &header, &(rp_error){""}));
    do {
        if (recording.match.tick == 100) rp_recording_join(&recording, 2, &third);
        if (recording.match.tick == 400) rp_recording_absence(&recording, 2);
        for (int seat = 0; seat < 3; seat++) {
            rp_input input = rp_bot_play(&bots[seat], &recording.match, seat);
            rp_recording_set_input(&recording, seat, &input);
        }
    } while (rp_recording_step(&recording));
    rp_timeline *timeline =
        rp_timeline_open(game, rp_buffer_bytes(&recording.file), 0, &(rp_error){""});
    for (int seat = 0; seat < 3; seat++) rp_bot_free(&bots[seat]);
    rp_recording_free(&recording);
    return timeline;
}

static void take(rp_offline *offline, rp_timeline *timeline, uint32_t tick, int seat, bool bots) {
    rp_error error;
    const rp_takeover takeover = {tick, seat, bots, "me", 1700000000};
    if (!rp_offline_take_over(offline, timeline, &takeover, &error)) fail_msg("%s", error.message);
}

/// Ends the match, and gives the results of its file, which must verify. For free().
static rp_results *verified(rp_offline *offline) {
    rp_recording_abandon(&offline->recording);
    const rp_bytes file = rp_buffer_bytes(&offline->recording.file);
    rp_outline outline;
    rp_match match = {0};
    rp_error error;
    if (!rp_replay_outline(file, &outline, &error) || !rp_replay_require_end(&outline, &error) ||
        !rp_replay_run(file, &outline, offline->recording.match.game, &match, &error)) {
        fail_msg("%s", error.message);
    }
    assert_string_equal(outline.header.id, "");
    assert_int_equal(rp_match_hash(&match), rp_match_hash(&offline->recording.match));
    rp_results *results = rp_results_of(&match);
    for (int i = 0; i < results->player_count; i++) assert_false(results->players[i].ranked);
    rp_match_free(&match);
    return results;
}

static void the_other_seats_do_what_they_did_on_every_tick(void **state) {
    (void)state;
    rp_timeline *timeline = open_original();
    rp_offline offline = {0};
    const rp_match *match = &offline.recording.match, *original = rp_timeline_match(timeline);
    const uint32_t ticks[] = {0, 99, 100, 300, 401, LENGTH - 1};
    for (int i = 0; i < RP_COUNT(ticks); i++) {
        take(&offline, timeline, ticks[i], 1, false);
        assert_int_equal(match->tick, ticks[i]);
        assert_int_equal(rp_match_hash(match), rp_match_hash(original));
        rp_latch_set(&offline.latches[0], match->game, MOVE_X, -7);
        for (bool goes_on = true; goes_on;) {
            goes_on = rp_offline_step(&offline);
            rp_timeline_seek(timeline, match->tick);
            assert_memory_equal(&match->inputs[0], &original->inputs[0], sizeof(rp_input));
            assert_memory_equal(&match->inputs[2], &original->inputs[2], sizeof(rp_input));
            assert_int_equal(match->inputs[1].values[MOVE_X], -7);
        }
        assert_int_not_equal(rp_match_hash(match), rp_match_hash(original));
        rp_results *results = verified(&offline);
        assert_int_equal(results->derived_at, ticks[i]);
        assert_string_equal(results->players[1].player.name, "me");
        free(results);
    }
    rp_offline_free(&offline);
    rp_timeline_close(timeline);
}

static void bots_can_play_the_others_and_an_absent_seat_can_be_taken(void **state) {
    (void)state;
    rp_timeline *timeline = open_original();
    rp_offline offline = {0};
    const rp_match *match = &offline.recording.match;
    take(&offline, timeline, 450, 2, true);
    rp_latch_set(&offline.latches[0], match->game, FIRE, 1);
    rp_offline_step(&offline);
    assert_int_equal(match->inputs[2].held, 1 << FIRE);
    assert_int_equal(match->inputs[0].values[MOVE_X], 15); // As the bot begins.
    while (rp_offline_step(&offline)) continue;
    rp_results *results = verified(&offline);
    assert_true(results->players[0].player.bot && !results->players[2].player.bot);
    assert_false(results->players[2].left);
    free(results);
    rp_offline_free(&offline);
    rp_timeline_close(timeline);
}

static void the_seat_keeps_its_score_and_a_derived_replay_can_be_taken_over(void **state) {
    (void)state;
    const rp_game *game = test_game("heights");
    const rp_header header = test_header(game, NULL, 2, 1);
    rp_recording first = test_bot_match(game, &header, 900);
    rp_timeline *timeline =
        rp_timeline_open(game, rp_buffer_bytes(&first.file), 0, &(rp_error){""});
    rp_offline offline = {0};
    take(&offline, timeline, 890, 0, false);
    rp_report before;
    rp_match_report(rp_timeline_match(timeline), &before);
    assert_true(before.seats[0].score > 0);
    for (int i = 0; i < 30; i++) rp_offline_step(&offline);
    assert_int_equal(offline.recording.match.inputs[1].held, 0); // Its recording has run out.
    rp_results *results = verified(&offline);
    assert_true(results->players[0].standing.score >= before.seats[0].score);
    free(results);

    rp_timeline_close(timeline);
    timeline = rp_timeline_open(game, rp_buffer_bytes(&offline.recording.file), 0, &(rp_error){""});
    take(&offline, timeline, 910, 1, true);
    for (int i = 0; i < 30; i++) rp_offline_step(&offline);
    results = verified(&offline);
    assert_int_equal(results->derived_at, 910);
    free(results);
    rp_offline_free(&offline);
    rp_timeline_close(timeline);
    rp_recording_free(&first);
}

static void a_tick_or_a_seat_outside_the_match_is_named(void **state) {
    (void)state;
    rp_timeline *timeline = open_original();
    const struct {
        rp_takeover takeover;
        const char *message;
    } cases[] = {
        {{601, 0, .name = "me"}, "no tick 601: the replay ends at tick 600"},
        {{600, 0, .name = "me"}, "over at tick 600"},
        {{10, 3, .name = "me"}, "no seat 4: the last seat is 3"},
        {{10, -1, .name = "me"}, "no seat 0"},
        {{10, 2, .name = "me"}, "seat 3 is empty at tick 10"},
    };
    for (int i = 0; i < RP_COUNT(cases); i++) {
        rp_error error;
        assert_false(rp_offline_take_over(&(rp_offline){0}, timeline, &cases[i].takeover, &error));
        assert_contains(error.message, cases[i].message);
    }
    rp_timeline_close(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_seats_do_what_they_did_on_every_tick),
        cmocka_unit_test(bots_can_play_the_others_and_an_absent_seat_can_be_taken),
        cmocka_unit_test(the_seat_keeps_its_score_and_a_derived_replay_can_be_taken_over),
        cmocka_unit_test(a_tick_or_a_seat_outside_the_match_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
