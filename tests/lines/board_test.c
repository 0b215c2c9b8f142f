#include "lines/board.h"
#include "support/testing.h"

#include <string.h>

#define AT(x, y) ((y)*SIDE + (x))

/// Rows from the top: a digit is a ball, and a letter an intention ("a" is colour 1).
#define BOARD(...) board_from((const char *[SIDE]){__VA_ARGS__})

static board dealt(uint64_t seed, int color_count) {
    board self = {0};
    board_deal(&self, seed, color_count);
    return self;
}

static board board_from(const char *rows[SIDE]) {
    board self = dealt(1, 5);
    int intentions = 0;
    memset(self.position.balls, 0, CELLS);
    for (int y = 0; y < SIDE && rows[y]; y++) {
        for (int x = 0; rows[y][x]; x++) {
            char mark = rows[y][x];
            if (mark >= 'a') {
                self.position.intentions[intentions++] = (piece){AT(x, y), mark - 'a' + 1};
            } else if (mark != '.') {
                self.position.balls[AT(x, y)] = mark - '0';
            }
        }
    }
    assert_int_equal(intentions, INTENTIONS);
    return self;
}

static void click(board *self, int cell) {
    self->cursor = (cursor){cell, .shown = true};
    board_choose(self);
}

static void send(board *self, int from, int to) {
    click(self, from);
    click(self, to);
}

/// Plays a turn and takes it back, and returns the position that the turn made.
static position assert_undone_exactly(board *self, int from, int to) {
    self->cursor = (cursor){to, .shown = true};
    board before = *self;
    send(self, from, to);
    const position played = self->position;
    board_take_back(self);
    before.undos++;
    assert_memory_equal(self, &before, sizeof before);
    return played;
}

static void a_game_starts_with_three_balls_and_three_intentions(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        board self = dealt(seed, 5);
        cell_kind kinds[CELLS];
        int counts[CELL_TRACE + 1] = {0};
        board_describe(&self, kinds);
        for (int cell = 0; cell < CELLS; cell++) counts[kinds[cell]]++;
        assert_memory_equal(counts, ((int[]){CELLS - 6, 3, 0, 3, 0}), sizeof counts);
    }
}

static void five_to_nine_balls_score_5_8_12_17_23(void **state) {
    (void)state;
    const int points[] = {5, 8, 12, 17, 23};
    for (int count = 5; count <= SIDE; count++) {
        board self = BOARD("", "1", "abc..2");
        memset(self.position.balls, 1, count);
        self.position.balls[4] = 0;
        send(&self, AT(0, 1), 4);
        assert_int_equal(self.position.tally.score, points[count - 5]);
    }
}

static void a_move_that_clears_spawns_nothing(void **state) {
    (void)state;
    board self = BOARD("1111b", "....1", "ac..2");
    const position before = self.position;
    send(&self, AT(4, 1), AT(4, 0));
    assert_int_equal(count_balls(&self.position), 1);
    assert_memory_equal(self.position.intentions, before.intentions, sizeof before.intentions);
    assert_int_equal(self.position.random.state, before.random.state);
}

static void crossing_lines_vanish_together(void **state) {
    (void)state;
    board self = BOARD("1.....abc", ".1", "11.11..1", "...1", "....1..2");
    send(&self, AT(7, 2), AT(2, 2));
    assert_int_equal(self.position.tally.score, 23);
    assert_int_equal(count_balls(&self.position), 1);
}

static void any_other_move_turns_the_intentions_into_balls(void **state) {
    (void)state;
    board self = BOARD("1abc");
    send(&self, 0, AT(8, 8));
    assert_memory_equal(self.position.balls, "\0\1\2\3", 4);
    assert_int_equal(count_balls(&self.position), 4);
    for (int i = 0; i < INTENTIONS; i++) {
        piece next = self.position.intentions[i];
        assert_true(next.color && !self.position.balls[next.cell]);
    }
}

static void an_intention_that_is_landed_on_grows_elsewhere_in_its_colour(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        board self = BOARD("1bcd");
        self.position.random.state = seed;
        send(&self, 0, 1);
        assert_memory_equal(self.position.balls + 1, "\1\3\4", 3);
        assert_non_null(memchr(self.position.balls, 2, CELLS));
    }
}

static void balls_block_a_move_and_intentions_do_not(void **state) {
    (void)state;
    board self = BOARD("1abc.2", "22222");
    const position before = self.position;
    send(&self, 0, AT(6, 0));
    assert_memory_equal(&self.position, &before, sizeof before);
    assert_int_equal(self.selected, 0);
    click(&self, AT(4, 0));
    assert_int_equal(self.position.tally.moves, 1);
}

static void choosing_a_ball_again_lets_it_go(void **state) {
    (void)state;
    board self = BOARD("12abc");
    send(&self, 0, 1);
    assert_int_equal(self.selected, 1);
    send(&self, 1, AT(5, 5));
    assert_int_equal(self.selected, NOWHERE);
    assert_int_equal(self.position.tally.moves, 0);
}

static void hovering_traces_the_way_around_a_ball(void **state) {
    (void)state;
    board self = BOARD("12", ".a", "", "bc");
    cell_kind kinds[CELLS];
    click(&self, 0);
    self.cursor.cell = 2;
    board_describe(&self, kinds);
    const cell_kind expected[2 * SIDE] = {
        CELL_SELECTED, CELL_BALL, CELL_TRACE, [SIDE] = CELL_TRACE, CELL_INTENTION, CELL_TRACE};
    assert_memory_equal(kinds, expected, sizeof expected);
}

static void two_spawned_balls_that_complete_one_line_score_it_once(void **state) {
    (void)state;
    board self = BOARD("1a1a1", "", "2.c");
    send(&self, AT(0, 2), AT(0, 5));
    assert_int_equal(self.position.tally.score, 5);
    assert_int_equal(count_balls(&self.position), 2);
}

static void a_board_cleared_bare_spawns_at_once(void **state) {
    (void)state;
    board by_move = BOARD("1111.", "1", "bcd"), by_spawn = BOARD("1aaa", "1");
    send(&by_move, AT(0, 1), 4);
    assert_memory_equal(by_move.position.balls + AT(0, 2), "\2\3\4", 3);
    send(&by_spawn, AT(0, 1), 4);
    assert_int_equal(by_spawn.position.tally.score, 5);
    assert_int_equal(count_balls(&by_spawn.position), 3);
}

static board nearly_full(int spare_cells) {
    board self = BOARD("abc");
    for (int cell = INTENTIONS + spare_cells; cell < CELLS; cell++) {
        self.position.balls[cell] = 1 + (cell % SIDE + 2 * (cell / SIDE)) % 5;
    }
    send(&self, SIDE, 0);
    return self;
}

static void the_game_ends_when_three_intentions_no_longer_fit(void **state) {
    (void)state;
    board roomy = nearly_full(3), full = nearly_full(2);
    assert_false(board_is_full(&roomy));
    assert_true(board_is_full(&full));
    board_take_back(&full);
    assert_true(board_is_full(&full));
    assert_int_equal(count_balls(&full.position), CELLS - 2);
}

static void undoing_a_clearing_move_restores_every_byte(void **state) {
    (void)state;
    board self = BOARD("1111.", "1.2", "abc");
    assert_int_equal(assert_undone_exactly(&self, AT(0, 1), 4).tally.score, 5);
}

static void undoing_a_spawn_that_cleared_two_colours_restores_every_byte(void **state) {
    (void)state;
    board self = BOARD("1111a", "2222b", "3.c");
    assert_int_equal(assert_undone_exactly(&self, AT(0, 2), AT(0, 5)).tally.cleared, 10);
}

static void undo_with_no_turn_to_take_back_is_not_counted(void **state) {
    (void)state;
    board self = dealt(1, 5);
    board_take_back(&self);
    assert_int_equal(self.undos, 0);
    assert_int_equal(count_balls(&self.position), 3);
}

static void turns_are_undone_in_order_and_play_out_the_same_again(void **state) {
    (void)state;
    rp_random random = {3};
    for (uint64_t seed = 0; seed < 30; seed++) {
        board self = dealt(seed, 2 + (int)seed % 3);
        position earlier[20];
        int turns = 0;
        while (turns < RP_COUNT(earlier)) {
            uint16_t route[CELLS];
            int from = rp_random_below(&random, CELLS), to = rp_random_below(&random, CELLS);
            if (!self.position.balls[from] || find_route(&self.position, from, to, route) < 2)
                continue;
            earlier[turns++] = self.position;
            position first_time = assert_undone_exactly(&self, from, to);
            send(&self, from, to);
            assert_memory_equal(&self.position, &first_time, sizeof first_time);
        }
        while (turns--) {
            board_take_back(&self);
            assert_memory_equal(&self.position, &earlier[turns], sizeof *earlier);
        }
    }
}

/// Whether any five cells in a row that include (x, y) hold one colour.
static bool in_line_by_brute_force(const uint8_t *balls, int x, int y) {
    for (int way = 0; way < 9 * LINE_LENGTH; way++) {
        int dx = way % 3 - 1, dy = way / 3 % 3 - 1, first = -(way / 9), same = 0;
        for (int i = first; (dx || dy) && i < first + LINE_LENGTH; i++) {
            unsigned column = x + i * dx, row = y + i * dy;
            same += column < SIDE && row < SIDE && balls[AT(column, row)] == balls[AT(x, y)];
        }
        if (same == LINE_LENGTH && balls[AT(x, y)]) return true;
    }
    return false;
}

static void lines_are_found_exactly_where_brute_force_finds_them(void **state) {
    (void)state;
    rp_random random = {4};
    int total = 0;
    for (int round = 0; round < 1500; round++) {
        uint8_t balls[CELLS];
        bool in_line[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            balls[cell] = rp_random_below(&random, 2 + round % 3);
        int count = find_lines(balls, in_line);
        total += count;
        for (int cell = 0; cell < CELLS; cell++) {
            assert_int_equal(in_line[cell],
                             in_line_by_brute_force(balls, cell % SIDE, cell / SIDE));
            count -= in_line[cell];
        }
        assert_int_equal(count, 0);
    }
    assert_true(total > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_starts_with_three_balls_and_three_intentions),
        cmocka_unit_test(five_to_nine_balls_score_5_8_12_17_23),
        cmocka_unit_test(a_move_that_clears_spawns_nothing),
        cmocka_unit_test(crossing_lines_vanish_together),
        cmocka_unit_test(any_other_move_turns_the_intentions_into_balls),
        cmocka_unit_test(an_intention_that_is_landed_on_grows_elsewhere_in_its_colour),
        cmocka_unit_test(balls_block_a_move_and_intentions_do_not),
        cmocka_unit_test(choosing_a_ball_again_lets_it_go),
        cmocka_unit_test(hovering_traces_the_way_around_a_ball),
        cmocka_unit_test(two_spawned_balls_that_complete_one_line_score_it_once),
        cmocka_unit_test(a_board_cleared_bare_spawns_at_once),
        cmocka_unit_test(the_game_ends_when_three_intentions_no_longer_fit),
        cmocka_unit_test(undoing_a_clearing_move_restores_every_byte),
        cmocka_unit_test(undoing_a_spawn_that_cleared_two_colours_restores_every_byte),
        cmocka_unit_test(undo_with_no_turn_to_take_back_is_not_counted),
        cmocka_unit_test(turns_are_undone_in_order_and_play_out_the_same_again),
        cmocka_unit_test(lines_are_found_exactly_where_brute_force_finds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
