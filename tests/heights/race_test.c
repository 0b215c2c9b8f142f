#include "core/bot.h"
#include "heights/heights.h"
#include "support/testing.h"

enum { MINUTE = 60 * TICK_RATE };

static rp_recording start(const char *mode, int seats, uint64_t seed) {
    const rp_game *game = test_game("heights");
    rp_header header = test_header(game, mode, seats, seed);
    rp_recording race;
    rp_error error;
    assert_true(rp_recording_start(&race, game, &header, &error));
    return race;
}

static heights *world_of(const rp_recording *race) {
    return race->match.state;
}

static void wait_ticks(rp_recording *race, int ticks) {
    while (ticks-- && rp_recording_step(race)) continue;
}

/// Drops a climber onto the landing of a floor.
static climber *put_on(rp_recording *race, int seat, int32_t floor) {
    climber *self = &world_of(race)->climbers[seat];
    self->body = (body){RP_FIXED(TOWER_WIDTH / 2), floor_top(floor)};
    rp_recording_step(race);
    return self;
}

static void come_back(rp_recording *race, int seat) {
    rp_player player = race->match.players[seat];
    assert_true(rp_recording_join(race, seat, &player));
}

static int32_t scrolled_in_a_second(rp_recording *race, const climber *self) {
    const rp_fixed before = self->scroll;
    wait_ticks(race, TICK_RATE);
    return rp_fixed_floor(self->scroll - before + RP_FIXED(0.5));
}

static void the_scroll_starts_above_750_and_speeds_up_with_height(void **state) {
    (void)state;
    rp_recording race = start(NULL, 1, 1);
    assert_int_equal(scrolled_in_a_second(&race, put_on(&race, 0, 0)), 0);
    climber *self = &world_of(&race)->climbers[0];
    self->body = (body){self->body.x, RP_FIXED(SCROLL_STARTS_AT)};
    rp_recording_step(&race);
    assert_false(self->scrolling);

    assert_in_range(scrolled_in_a_second(&race, put_on(&race, 0, 10)), 110, 118);
    assert_in_range(scrolled_in_a_second(&race, put_on(&race, 0, 200)), 200, 450);
    assert_int_equal(scrolled_in_a_second(&race, put_on(&race, 0, 900)), 560);
    rp_recording_free(&race);
}

static void the_scroll_keeps_a_climber_250_below_the_top(void **state) {
    (void)state;
    rp_recording race = start(NULL, 1, 1);
    const climber *self = put_on(&race, 0, 30);
    assert_int_equal(self->scroll + RP_FIXED(VIEW_HEIGHT) - self->body.y, RP_FIXED(250));
    rp_recording_free(&race);
}

static void each_falls_by_their_own_scroll_and_the_last_fall_ends_the_match(void **state) {
    (void)state;
    rp_recording race = start(NULL, 2, 1);
    const climber *high = put_on(&race, 1, 120), *low = &world_of(&race)->climbers[0];
    wait_ticks(&race, 10 * TICK_RATE);
    assert_true(high->out_at && !low->out_at && !race.match.over);
    assert_int_equal(seat_on_show(world_of(&race), 1), 0);

    put_on(&race, 0, 20);
    wait_ticks(&race, MINUTE);
    assert_int_equal(race.status, RP_STATUS_FINISHED);
    assert_int_equal(race.match.tick, low->out_at + FAREWELL_TICKS);
    rp_report report;
    rp_match_report(&race.match, &report);
    assert_memory_equal(report.seats, ((rp_standing[]){{20, 2}, {120, 1}}),
                        2 * sizeof(rp_standing));
    const rp_mark marks[] = {
        {0, 1, MARK_MILESTONE}, {high->out_at - 1, 1, MARK_FELL}, {low->out_at - 1, 0, MARK_FELL}};
    assert_int_equal(report.marks.count, RP_COUNT(marks));
    assert_memory_equal(report.marks.recent, marks, sizeof marks);
    rp_recording_free(&race);
}

static void a_match_ends_when_nobody_moves_or_is_there(void **state) {
    (void)state;
    rp_recording race = start(NULL, 2, 1);
    rp_recording_absence(&race, 1);
    wait_ticks(&race, 2 * MINUTE);
    assert_int_equal(race.status, RP_STATUS_FINISHED);
    rp_recording_free(&race);
}

static void a_player_who_is_away_for_20_seconds_finds_their_climb_as_they_left_it(void **state) {
    (void)state;
    rp_recording race = start(NULL, 1, 1);
    const climber *self = put_on(&race, 0, 300), before = *self;
    rp_recording_absence(&race, 0);
    wait_ticks(&race, 20 * TICK_RATE);
    come_back(&race, 0);
    wait_ticks(&race, TICK_RATE);
    assert_memory_equal(&self->body, &before.body, sizeof before.body);
    assert_int_equal(self->scroll, before.scroll);

    rp_recording_set_input(&race, 0, &(rp_input){.held = 1U << JUMP});
    rp_recording_step(&race);
    assert_true(self->body.vy > 0 && self->scroll > before.scroll);
    rp_recording_free(&race);
}

static void leaving_again_and_again_buys_no_more_time_than_leaving_once(void **state) {
    (void)state;
    rp_recording race = start(NULL, 1, 1);
    put_on(&race, 0, 300);
    for (int round = 0; round < 100 && !race.match.over; round++) {
        rp_recording_absence(&race, 0);
        wait_ticks(&race, TICK_RATE);
        if (!race.match.over) come_back(&race, 0);
        wait_ticks(&race, TICK_RATE);
    }
    assert_in_range(race.match.tick, WAIT_TICKS, WAIT_TICKS + 4 * TICK_RATE);
    rp_recording_free(&race);
}

static uint64_t tower_of(const char *mode, uint64_t seed) {
    rp_recording race = start(mode, 1, seed);
    uint64_t tower = world_of(&race)->tower;
    rp_recording_free(&race);
    return tower;
}

static void only_the_fixed_mode_has_one_tower_for_every_seed(void **state) {
    (void)state;
    assert_int_equal(tower_of("fixed", 1), tower_of("fixed", 2));
    assert_int_not_equal(tower_of("classic", 1), tower_of("classic", 2));
}

/// Has bots play to the end, their keys arriving `lag` ticks late. Returns how often keys changed.
static int play_bots(rp_recording *race, uint32_t lag) {
    rp_bot bots[MAX_CLIMBERS] = {0};
    rp_input sent[MAX_CLIMBERS][4] = {0};
    int changes = 0;
    do {
        for (int seat = 0; seat < race->match.layout.seat_count; seat++) {
            sent[seat][(race->match.tick + lag) % 4] = rp_bot_play(&bots[seat], &race->match, seat);
            const rp_input *due = &sent[seat][race->match.tick % 4];
            changes += due->held != race->match.inputs[seat].held;
            rp_recording_set_input(race, seat, due);
        }
    } while (rp_recording_step(race) && race->match.tick < 3 * MINUTE);
    for (int seat = 0; seat < MAX_CLIMBERS; seat++) rp_bot_free(&bots[seat]);
    return changes;
}

static void bots_climb_far_each_their_own_way_at_a_human_rate_and_then_lose(void **state) {
    (void)state;
    uint32_t last_length = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        rp_recording race = start("fixed", MAX_CLIMBERS, seed);
        int changes = play_bots(&race, 0), moves = 0, floors = 0, best_combo = 0;
        const climber *climbers = world_of(&race)->climbers;
        for (int seat = 0; seat < MAX_CLIMBERS; seat++) {
            moves += (int)climbers[seat].moves;
            floors += climbers[seat].best_floor;
            best_combo = (int)rp_max(best_combo, climbers[seat].best_combo);
            if (seat) assert_int_not_equal(climbers[seat].body.x, climbers[0].body.x);
        }
        assert_in_range(race.match.tick, MINUTE / 2, 2 * MINUTE);
        assert_int_not_equal(race.match.tick, last_length);
        assert_in_range(changes * TICK_RATE / moves, 2, 7);
        assert_true(floors > 200 * MAX_CLIMBERS && best_combo >= 4);
        last_length = race.match.tick;
        rp_recording_free(&race);
    }
}

static void bots_still_climb_when_every_key_arrives_late(void **state) {
    (void)state;
    rp_recording race = start(NULL, MAX_CLIMBERS, 1);
    play_bots(&race, 2);
    int floors = 0;
    for (int seat = 0; seat < MAX_CLIMBERS; seat++) {
        floors += world_of(&race)->climbers[seat].best_floor;
    }
    assert_in_range(floors / MAX_CLIMBERS, 80, 2000);
    rp_recording_free(&race);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scroll_starts_above_750_and_speeds_up_with_height),
        cmocka_unit_test(the_scroll_keeps_a_climber_250_below_the_top),
        cmocka_unit_test(each_falls_by_their_own_scroll_and_the_last_fall_ends_the_match),
        cmocka_unit_test(a_match_ends_when_nobody_moves_or_is_there),
        cmocka_unit_test(a_player_who_is_away_for_20_seconds_finds_their_climb_as_they_left_it),
        cmocka_unit_test(leaving_again_and_again_buys_no_more_time_than_leaving_once),
        cmocka_unit_test(only_the_fixed_mode_has_one_tower_for_every_seed),
        cmocka_unit_test(bots_climb_far_each_their_own_way_at_a_human_rate_and_then_lose),
        cmocka_unit_test(bots_still_climb_when_every_key_arrives_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
