// Who left, how they place and whose result counts, in the bundled games as they are.
#include "core/bot.h"
#include "core/trial.h"
#include "support/testing.h"

#include <string.h>

enum { SECOND = 60, LIMIT = 600 * SECOND, GEM_SCORE = 100, ESCAPE_SCORE = 500 };

/// A match in which the game's bot presses the keys of the seats in `playing`, whoever they are.
typedef struct table {
    rp_recording recording;
    rp_bot bots[RP_MAX_SEATS];
    unsigned playing;
} table;

typedef struct outcome {
    rp_report report;
    bool left[RP_MAX_SEATS], ranked[RP_MAX_SEATS];
} outcome;

static table start_with(const rp_game *game, const rp_header *header, unsigned playing) {
    table self = {.playing = playing};
    assert_true(rp_recording_start(&self.recording, game, header, &(rp_error){""}));
    return self;
}

/// The first `taken` of the seats are people's.
static table start(const char *name, int seats, int taken, unsigned playing) {
    const rp_game *game = test_game(name);
    rp_header header = test_header(game, NULL, seats, 1);
    for (int seat = 0; seat < seats; seat++) {
        header.players[seat].bot = false;
        if (seat >= taken) header.players[seat] = (rp_player){0};
    }
    return start_with(game, &header, playing);
}

static bool step(table *self) {
    for (int seat = 0; seat < self->recording.match.layout.seat_count; seat++) {
        if (!self->recording.match.inputs[seat].present) continue;
        rp_input input = {0};
        if (self->playing >> seat & 1) {
            input = rp_bot_play(&self->bots[seat], &self->recording.match, seat);
        }
        rp_recording_set_input(&self->recording, seat, &input);
    }
    assert_true(self->recording.match.tick < LIMIT);
    return rp_recording_step(&self->recording);
}

static void play(table *self, int ticks) {
    while (ticks-- && step(self)) continue;
}

static bool join(table *self, int seat, const char *name, bool bot) {
    rp_player player = rp_player_preset(self->recording.match.game, name, bot);
    return rp_recording_join(&self->recording, seat, &player);
}

static outcome outcome_of(const rp_match *match) {
    outcome self;
    memset(&self, 0, sizeof self);
    rp_match_report(match, &self.report);
    rp_seats_ranked(match, self.report.seats, self.ranked);
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        self.left[seat] = rp_seat_left(match, seat);
    }
    return self;
}

static void assert_outcome(const rp_match *match, const outcome *expected) {
    const outcome actual = outcome_of(match);
    assert_memory_equal(&actual, expected, sizeof actual);
}

/// Plays to the end, and checks that the file and a snapshot say what the recording does.
static outcome finish(table *self) {
    play(self, LIMIT);
    rp_match *match = &self->recording.match, again, restored;
    const outcome result = outcome_of(match);
    const rp_bytes file = rp_buffer_bytes(&self->recording.file);
    rp_outline outline;
    rp_error error;
    assert_true(rp_replay_outline(file, &outline, &error));
    assert_true(rp_replay_run(file, &outline, match->game, &again, &error));
    assert_outcome(&again, &result);

    rp_buffer snapshot = {0};
    rp_wire writer = rp_wire_writer(&snapshot);
    rp_wire_match(&writer, match);
    rp_wire reader = rp_wire_reader(rp_buffer_bytes(&snapshot));
    assert_true(rp_match_start(&restored, match->game, &outline.header, &error));
    rp_wire_match(&reader, &restored);
    assert_outcome(&restored, &result);

    rp_buffer_free(&snapshot);
    rp_match_free(&restored);
    rp_match_free(&again);
    rp_recording_free(&self->recording);
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&self->bots[seat]);
    return result;
}

/// Stops the host and starts it again from the log.
static void restart(table *self) {
    rp_recording before = self->recording;
    const rp_bytes file = rp_buffer_bytes(&before.file);
    rp_outline outline;
    rp_error error;
    assert_true(rp_replay_outline(file, &outline, &error));
    assert_true(rp_recording_resume(&self->recording, before.match.game, file, &outline,
                                    before.match.tick, &error));
    rp_recording_free(&before);
}

// Caverns: a team's time.

/// Its clock is the first column, and stops at the escape.
static void play_to_the_escape(table *cave) {
    const rp_match *match = &cave->recording.match;
    while (outcome_of(match).report.columns[0] == (int32_t)match->tick) assert_true(step(cave));
}

static void joining_after_the_escape_earns_no_rank(void **state) {
    (void)state;
    table cave = start("caverns", 2, 1, 3);
    play_to_the_escape(&cave);
    assert_true(join(&cave, 1, "late", false));
    outcome end = finish(&cave);
    assert_true(end.ranked[0] && !end.ranked[1] && !end.left[1]);
}

static void idling_earns_no_rank_even_after_a_first_step(void **state) {
    (void)state;
    table cave = start("caverns", 3, 3, 1 | 4);
    play(&cave, 10);
    cave.playing = 1;
    outcome end = finish(&cave);
    assert_true(end.ranked[0] && !end.ranked[1] && !end.ranked[2]);
}

static void one_who_is_removed_has_no_rank_however_late(void **state) {
    (void)state;
    table cave = start("caverns", 2, 2, 3);
    play_to_the_escape(&cave);
    assert_true(rp_recording_leave(&cave.recording, 1, true));
    assert_false(rp_recording_leave(&cave.recording, 1, false));
    outcome end = finish(&cave);
    assert_true(end.ranked[0] && !end.ranked[1] && end.left[1]);
}

static void quitting_before_the_escape_loses_only_the_quitters_rank(void **state) {
    (void)state;
    table cave = start("caverns", 2, 2, 3);
    play(&cave, 15 * SECOND);
    rp_recording_leave(&cave.recording, 1, false);
    outcome end = finish(&cave);
    assert_true(end.ranked[0] && !end.ranked[1] && end.left[1]);
}

static void a_team_keeps_its_rank_whoever_leaves_a_second_after_the_escape(void **state) {
    (void)state;
    for (unsigned leavers = 1; leavers <= 3; leavers++) {
        table cave = start("caverns", 2, 2, 3);
        play_to_the_escape(&cave);
        play(&cave, SECOND);
        assert_int_equal(cave.recording.status, RP_STATUS_LIVE);
        for (int seat = 0; seat < 2; seat++) {
            if (leavers >> seat & 1) rp_recording_leave(&cave.recording, seat, false);
        }
        if (leavers == 3) rp_recording_abandon(&cave.recording);
        play(&cave, LIMIT);
        assert_int_equal(cave.recording.status, RP_STATUS_FINISHED);
        outcome end = finish(&cave);
        assert_true(end.ranked[0] && end.ranked[1]);
    }
}

static void leaving_a_cave_half_done_abandons_it(void **state) {
    (void)state;
    table cave = start("caverns", 1, 1, 1);
    play(&cave, 10 * SECOND);
    rp_recording_absence(&cave.recording, 0);
    rp_recording_abandon(&cave.recording);
    assert_int_equal(cave.recording.status, RP_STATUS_ABANDONED);
    outcome end = finish(&cave);
    assert_true(end.left[0] && !end.ranked[0]);
}

static void a_bot_that_drops_in_takes_nobodys_rank(void **state) {
    (void)state;
    table cave = start("caverns", 2, 1, 3);
    play(&cave, 10 * SECOND);
    assert_true(join(&cave, 1, "stranger", true));
    outcome end = finish(&cave);
    assert_true(end.report.seats[1].score > 0 && end.ranked[0] && !end.ranked[1]);
}

static void a_team_that_a_bot_carries_has_no_rank(void **state) {
    (void)state;
    enum { BOT_STAYS, HANDS_OVER, POSES_AS_A_PERSON };
    for (int ruse = BOT_STAYS; ruse <= POSES_AS_A_PERSON; ruse++) {
        table cave = start("caverns", 2, 1, 2);
        play(&cave, 1);
        assert_true(join(&cave, 1, "bot", true));
        const rp_match *match = &cave.recording.match;
        while (outcome_of(match).report.seats[1].score < 17 * GEM_SCORE) {
            // The person fidgets, so as not to be idle.
            rp_recording_change(&cave.recording, (rp_change){.seat = 0, .control = 2});
            assert_true(step(&cave));
        }
        cave.playing = 3;
        if (ruse != BOT_STAYS) {
            rp_recording_leave(&cave.recording, 1, false);
            assert_true(join(&cave, 1, ruse == HANDS_OVER ? "friend" : "bot", false));
        }
        outcome end = finish(&cave);
        assert_true(!end.ranked[0] && !end.ranked[1]);
    }
}

static void a_match_that_begins_with_a_bot_counts_for_nobody(void **state) {
    (void)state;
    const rp_game *game = test_game("caverns");
    rp_header header = test_header(game, NULL, 2, 1);
    header.players[0].bot = false;
    header.players[1].bot = true;
    table cave = start_with(game, &header, 1);
    assert_false(finish(&cave).ranked[0]);
}

static void a_newcomer_gets_a_seat_that_was_left_but_not_what_it_had_earned(void **state) {
    (void)state;
    table cave = start("caverns", 1, 1, 1);
    const rp_match *match = &cave.recording.match;
    while (outcome_of(match).report.seats[0].score < 17 * GEM_SCORE) assert_true(step(&cave));
    rp_recording_absence(&cave.recording, 0);
    assert_false(join(&cave, 0, "next", false));
    rp_recording_leave(&cave.recording, 0, true);
    assert_true(join(&cave, 0, "next", false));
    assert_int_equal(outcome_of(match).report.seats[0].score, 0);

    play(&cave, 10);
    restart(&cave);
    rp_recording_absence(&cave.recording, 0);
    assert_false(join(&cave, 0, "p1", false));
    assert_true(join(&cave, 0, "next", false));
    assert_string_equal(match->players[0].name, "next");
    outcome end = finish(&cave);
    assert_in_range(end.report.seats[0].score, ESCAPE_SCORE, ESCAPE_SCORE + 8 * GEM_SCORE);
    assert_true(!end.left[0] && !end.ranked[0]);
}

// Heights: a race. Seat 0 climbs into the lead, while seat 1 makes one jump.

static table take_the_lead(void) {
    table race = start("heights", 2, 2, 3);
    play(&race, 10);
    race.playing = 1;
    play(&race, 10 * SECOND);
    race.playing = 0;
    assert_int_equal(outcome_of(&race.recording.match).report.seats[1].place, 2);
    return race;
}

static void assert_leader(table *race, bool left) {
    outcome end = finish(race);
    assert_true(end.report.seats[0].score > end.report.seats[1].score);
    assert_int_equal(end.left[0], left);
    assert_int_equal(end.report.seats[0].place, left ? 2 : 1);
    assert_int_equal(end.report.seats[1].place, left ? 1 : 2);
}

static void one_who_quits_in_the_lead_places_below_one_who_stays(void **state) {
    (void)state;
    table race = take_the_lead();
    rp_recording_leave(&race.recording, 0, false);
    assert_leader(&race, true);
}

static void one_who_vanishes_has_left_though_their_climber_falls_later(void **state) {
    (void)state;
    for (int hold_runs_out = 0; hold_runs_out < 2; hold_runs_out++) {
        table race = take_the_lead();
        race.playing = 2;
        rp_recording_absence(&race.recording, 0);
        play(&race, SECOND);
        race.playing = 0;
        restart(&race);
        assert_false(rp_seat_left(&race.recording.match, 0));
        play(&race, 20 * SECOND);
        if (hold_runs_out) rp_recording_leave(&race.recording, 0, false);
        assert_leader(&race, true);
    }
}

static void the_last_to_leave_places_above_one_who_quit_before(void **state) {
    (void)state;
    table race = take_the_lead();
    rp_recording_leave(&race.recording, 0, false);
    play(&race, 2 * SECOND);
    rp_recording_leave(&race.recording, 1, false);
    rp_recording_abandon(&race.recording);
    assert_leader(&race, true);
}

static void a_climber_who_has_fallen_may_leave(void **state) {
    (void)state;
    table race = take_the_lead();
    const rp_match *match = &race.recording.match;
    const uint64_t marks = outcome_of(match).report.marks.count;
    while (outcome_of(match).report.marks.count == marks) assert_true(step(&race));
    play(&race, 5 * SECOND);
    assert_true(rp_recording_leave(&race.recording, 0, false));
    assert_leader(&race, false);
}

static void one_who_is_still_playing_never_passes_for_finished(void **state) {
    (void)state;
    const char *const games[] = {"caverns", "heights", "lines"};
    for (int game = 0; game < RP_COUNT(games); game++) {
        table match = start(games[game], 1, 1, 1);
        for (int i = 0; i < 100; i++) {
            play(&match, 7);
            rp_match copy = {0};
            rp_match_copy(&copy, &match.recording.match);
            rp_match_apply(&copy, &(rp_record){.type = RP_RECORD_ABSENCE});
            assert_true(rp_trial_seat_matters(&copy, 0, 4));
            rp_match_free(&copy);
        }
        rp_recording_abandon(&match.recording);
        finish(&match);
    }
}

static void a_short_outage_is_not_leaving(void **state) {
    (void)state;
    table race = take_the_lead();
    rp_recording_absence(&race.recording, 0);
    play(&race, 10 * SECOND);
    assert_true(join(&race, 0, "p1", false));
    assert_leader(&race, false);
}

// A game of turns, ten seconds each, which lasts for three. A press scores on one's own turn.

static bool take_turns(void *state, const rp_input *inputs, uint32_t tick) {
    const uint32_t turn = tick / (10 * SECOND) % 2;
    ((int32_t *)state)[turn] += inputs[turn].pressed != 0;
    return tick + 1 < 30 * SECOND;
}

static void report_turns(const void *state, rp_report *report) {
    for (int seat = 0; seat < 2; seat++) report->seats[seat].score = ((const int32_t *)state)[seat];
}

static void begin_turns(void *state, const rp_setup *setup) {
    (void)setup;
    *(int32_t *)state = 1;
}

static table start_turns(void) {
    static rp_game game;
    game = *test_game("heights");
    game.state_size = 2 * sizeof(int32_t);
    game.init = begin_turns;
    game.update = take_turns;
    game.report = report_turns;
    const rp_header header = test_header(&game, NULL, 2, 1);
    return start_with(&game, &header, 0);
}

static void waiting_for_ones_turn_is_not_having_finished(void **state) {
    (void)state;
    table turns = start_turns();
    play(&turns, 11 * SECOND);
    rp_recording_leave(&turns.recording, 0, false);
    assert_leader(&turns, true);
}

static void an_outage_over_the_last_moments_is_not_leaving(void **state) {
    (void)state;
    table turns = start_turns();
    play(&turns, 28 * SECOND);
    rp_recording_absence(&turns.recording, 0);
    assert_leader(&turns, false);
}

static void an_absence_that_1_0_recorded_changes_no_place(void **state) {
    (void)state;
    table turns = start_turns();
    rp_match *match = &turns.recording.match;
    assert_true(rp_match_apply(match, &(rp_record){.type = RP_RECORD_ABSENCE, .seat = 0}));
    while (!match->over) rp_match_step(match);
    const outcome end = outcome_of(match);
    assert_true(!end.left[0] && end.report.seats[0].place == 1);
    rp_recording_free(&turns.recording);
}

static void a_departure_or_newcomer_in_a_seat_that_is_not_vacant_is_refused(void **state) {
    (void)state;
    table cave = start("caverns", 2, 1, 0);
    for (int seat = 0; seat < 2; seat++) {
        rp_record record = {RP_RECORD_DEPARTURE, .seat = seat, .player.name = "x",
                            .departure.reason = RP_DEPARTURE_QUIT};
        assert_false(rp_match_apply(&cave.recording.match, &record));
        record.type = RP_RECORD_NEWCOMER;
        assert_false(rp_match_apply(&cave.recording.match, &record));
    }
    assert_false(rp_recording_leave(&cave.recording, 1, false));
    rp_recording_free(&cave.recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_after_the_escape_earns_no_rank),
        cmocka_unit_test(idling_earns_no_rank_even_after_a_first_step),
        cmocka_unit_test(one_who_is_removed_has_no_rank_however_late),
        cmocka_unit_test(quitting_before_the_escape_loses_only_the_quitters_rank),
        cmocka_unit_test(a_team_keeps_its_rank_whoever_leaves_a_second_after_the_escape),
        cmocka_unit_test(leaving_a_cave_half_done_abandons_it),
        cmocka_unit_test(a_bot_that_drops_in_takes_nobodys_rank),
        cmocka_unit_test(a_team_that_a_bot_carries_has_no_rank),
        cmocka_unit_test(a_match_that_begins_with_a_bot_counts_for_nobody),
        cmocka_unit_test(a_newcomer_gets_a_seat_that_was_left_but_not_what_it_had_earned),
        cmocka_unit_test(one_who_quits_in_the_lead_places_below_one_who_stays),
        cmocka_unit_test(one_who_vanishes_has_left_though_their_climber_falls_later),
        cmocka_unit_test(the_last_to_leave_places_above_one_who_quit_before),
        cmocka_unit_test(a_climber_who_has_fallen_may_leave),
        cmocka_unit_test(one_who_is_still_playing_never_passes_for_finished),
        cmocka_unit_test(a_short_outage_is_not_leaving),
        cmocka_unit_test(waiting_for_ones_turn_is_not_having_finished),
        cmocka_unit_test(an_outage_over_the_last_moments_is_not_leaving),
        cmocka_unit_test(an_absence_that_1_0_recorded_changes_no_place),
        cmocka_unit_test(a_departure_or_newcomer_in_a_seat_that_is_not_vacant_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
