#include "core/bot.h"
#include "lines/lines.h"
#include "support/testing.h"

enum { MINUTE = 60 * TICK_RATE, CENTRE = CELLS / 2 };

static rp_recording start(const char *mode, int seats) {
    const rp_game *game = test_game("lines");
    rp_header header = test_header(game, mode, seats, 1);
    rp_recording match;
    rp_error error;
    assert_true(rp_recording_start(&match, game, &header, &error));
    return match;
}

static board *board_of(const rp_recording *recording, int seat) {
    return &((lines *)recording->match.state)->boards[seat];
}

static void hold(rp_recording *recording, rp_input input, int ticks) {
    rp_recording_set_input(recording, 0, &input);
    while (ticks--) rp_recording_step(recording);
}

static void tap_key(rp_recording *recording, int key) {
    hold(recording, (rp_input){.held = 1U << key}, 1);
    hold(recording, (rp_input){0}, 1);
}

/// As a finger does: the pointer comes and goes with the press.
static void touch(rp_recording *recording, int cell) {
    rp_input input = {.held = 1U << SELECT};
    rp_point(&input, POINTER, cell % SIDE, cell / SIDE);
    hold(recording, input, 1);
    hold(recording, (rp_input){0}, 1);
}

static void choose_by_keys(rp_recording *recording, int cell) {
    for (const cursor *at = &board_of(recording, 0)->cursor; at->cell != cell;) {
        int across = cell % SIDE - at->cell % SIDE;
        tap_key(recording, across ? (across < 0 ? LEFT : RIGHT) : cell < at->cell ? UP : DOWN);
    }
    tap_key(recording, SELECT);
}

static void keys_and_touch_make_the_same_move(void **state) {
    (void)state;
    rp_recording keys = start(NULL, 1), finger = start(NULL, 1);
    const position *by_keys = &board_of(&keys, 0)->position;
    const int ball = by_keys->last_turn.grown[0].cell, target = by_keys->intentions[0].cell;
    choose_by_keys(&keys, ball);
    choose_by_keys(&keys, target);
    touch(&finger, ball);
    touch(&finger, target);
    assert_int_equal(by_keys->tally.moves, 1);
    assert_memory_equal(by_keys->balls, board_of(&finger, 0)->position.balls, CELLS);

    rp_report report;
    tap_key(&keys, UNDO);
    rp_match_report(&keys.match, &report);
    assert_int_equal(report.columns[MOVES], 0);
    assert_int_equal(report.columns[UNDOS], 1);
    rp_recording_free(&keys);
    rp_recording_free(&finger);
}

static void a_held_direction_repeats_and_stops_at_the_edge(void **state) {
    (void)state;
    rp_recording match = start(NULL, 1);
    hold(&match, (rp_input){.held = 1U << RIGHT}, 10);
    assert_int_equal(board_of(&match, 0)->cursor.cell, CENTRE + 1);
    hold(&match, (rp_input){.held = 1U << RIGHT}, TICK_RATE);
    assert_int_equal(board_of(&match, 0)->cursor.cell, CENTRE + 4);
    rp_recording_free(&match);
}

static void a_click_beside_the_board_does_nothing(void **state) {
    (void)state;
    rp_recording match = start(NULL, 1);
    const board *self = board_of(&match, 0);
    const int ball = self->position.last_turn.grown[0].cell;
    touch(&match, ball);
    tap_key(&match, SELECT);
    assert_int_equal(self->selected, ball);
    rp_recording_free(&match);
}

static void a_clearing_move_is_there_after_quitting_on_the_very_next_tick(void **state) {
    (void)state;
    rp_recording quit = start(NULL, 1), resumed;
    rp_bot bot = {0};
    while (!board_of(&quit, 0)->position.tally.score) {
        hold(&quit, rp_bot_play(&bot, &quit.match, 0), 1);
    }
    const rp_bytes file = rp_buffer_bytes(&quit.file);
    rp_outline outline;
    rp_error error;
    assert_true(rp_replay_outline(file, &outline, &error));
    assert_true(
        rp_recording_resume(&resumed, quit.match.game, file, &outline, quit.match.tick, &error));
    assert_memory_equal(resumed.match.state, quit.match.state, sizeof(lines));
    rp_recording_free(&resumed);

    // Even with nothing but the log, whose last record is the click.
    assert_true(rp_recording_resume(&resumed, quit.match.game, file, &outline, 0, &error));
    rp_recording_step(&resumed);
    assert_memory_equal(resumed.match.state, quit.match.state, sizeof(lines));
    rp_bot_free(&bot);
    rp_recording_free(&resumed);
    rp_recording_free(&quit);
}

static void a_board_waits_unchanged_for_a_player_who_is_idle_or_away(void **state) {
    (void)state;
    rp_recording match = start(NULL, 1);
    const position before = board_of(&match, 0)->position;
    hold(&match, (rp_input){0}, 5 * MINUTE);
    rp_recording_absence(&match, 0);
    hold(&match, (rp_input){0}, 5 * MINUTE);
    assert_int_equal(match.status, RP_STATUS_LIVE);
    assert_memory_equal(&board_of(&match, 0)->position, &before, sizeof before);
    rp_recording_free(&match);
}

static void a_duel_deals_alike_and_the_higher_score_wins_after_three_minutes(void **state) {
    (void)state;
    rp_recording duel = start("duel", 2);
    assert_memory_equal(board_of(&duel, 0), board_of(&duel, 1), sizeof(board));
    rp_bot bot = {0};
    for (int tick = 0; tick < 4 * MINUTE; tick++) hold(&duel, rp_bot_play(&bot, &duel.match, 0), 1);
    rp_report report;
    rp_match_report(&duel.match, &report);
    assert_int_equal(duel.match.tick, 3 * MINUTE + FAREWELL_TICKS);
    assert_true(report.seats[0].score > 100 && report.seats[1].score == 0);
    assert_true(report.seats[0].place == 1 && report.seats[1].place == 2);
    rp_bot_free(&bot);
    rp_recording_free(&duel);
}

static void only_a_duel_can_be_given_a_length(void **state) {
    (void)state;
    const rp_game *game = test_game("lines");
    rp_rules duel = rp_rules_preset(game, DUEL), solo = rp_rules_preset(game, CLASSIC);
    rp_error error;
    duel.options[SECONDS] = solo.options[SECONDS] = 60;
    assert_true(rp_rules_validate(&duel, game, &error));
    assert_false(rp_rules_validate(&solo, game, &error));
    assert_contains(error.message, "classic has no option seconds");
}

static void of_equal_scores_the_one_made_in_fewer_moves_wins(void **state) {
    (void)state;
    rp_recording duel = start("duel", 2);
    const position *first = &board_of(&duel, 0)->position;
    touch(&duel, first->last_turn.grown[0].cell);
    touch(&duel, first->intentions[0].cell);
    rp_report report;
    rp_match_report(&duel.match, &report);
    assert_true(report.seats[0].place == 2 && report.seats[1].place == 1);
    rp_recording_free(&duel);
}

static void assert_bot_fills_the_board(const char *mode, int colors, int least_score) {
    const rp_game *game = test_game("lines");
    const rp_header header = test_header(game, mode, 1, 2);
    rp_recording match = test_bot_match(game, &header, 20 * MINUTE);
    rp_report report;
    rp_match_report(&match.match, &report);
    unsigned seen = 1;
    for (int cell = 0; cell < CELLS; cell++)
        seen |= 1U << board_of(&match, 0)->position.balls[cell];
    assert_int_equal(seen, (2U << colors) - 1);
    assert_int_equal(match.status, RP_STATUS_FINISHED);
    assert_in_range(report.seats[0].score, least_score, 5000);
    assert_int_equal(report.marks.recent[(report.marks.count - 1) % RP_RECENT_MARKS].kind,
                     MARK_FULL);
    rp_recording_free(&match);
}

static void the_bot_scores_well_in_five_colours_and_in_seven_until_the_board_fills(void **state) {
    (void)state;
    assert_bot_fills_the_board("classic", 5, 200);
    assert_bot_fills_the_board("hard", 7, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_touch_make_the_same_move),
        cmocka_unit_test(a_held_direction_repeats_and_stops_at_the_edge),
        cmocka_unit_test(a_click_beside_the_board_does_nothing),
        cmocka_unit_test(a_clearing_move_is_there_after_quitting_on_the_very_next_tick),
        cmocka_unit_test(a_board_waits_unchanged_for_a_player_who_is_idle_or_away),
        cmocka_unit_test(a_duel_deals_alike_and_the_higher_score_wins_after_three_minutes),
        cmocka_unit_test(only_a_duel_can_be_given_a_length),
        cmocka_unit_test(of_equal_scores_the_one_made_in_fewer_moves_wins),
        cmocka_unit_test(the_bot_scores_well_in_five_colours_and_in_seven_until_the_board_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
