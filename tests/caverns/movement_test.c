// Places are cells of Mossy Hollow.
#include "cave.h"

static hero *stand(cave *self, double column, int row) {
    put(self, 0, RP_FIXED((column + 0.5) * TILE), RP_FIXED((row + 1) * TILE));
    play(self, 0, 2);
    return &self->world->heroes[0];
}

static int row_of(const hero *who) {
    return rp_cell_at(who->body.y - 1, TILE);
}

static int highest_rise(cave *self, unsigned buttons, int held_ticks) {
    const hero *who = &self->world->heroes[0];
    rp_fixed start = who->body.y, top = start;
    for (int tick = 0; tick < 50; tick++) {
        play(self, tick < held_ticks ? buttons : 0, 1);
        top = rp_min(top, who->body.y);
    }
    return rp_fixed_floor(start - top);
}

static void a_jump_is_higher_the_longer_it_is_held(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    int tap = highest_rise(&self, HOLD(JUMP), 1), half = highest_rise(&self, HOLD(JUMP), 6);
    assert_in_range(tap, 1, TILE);
    assert_in_range(half, 2 * TILE, 3 * TILE - 1);
    assert_in_range(highest_rise(&self, HOLD(JUMP), 50), 3 * TILE, 4 * TILE - 1);
    leave(&self);
}

static void a_jump_counts_just_after_a_ledge_but_no_later(void **state) {
    (void)state;
    for (int delay = 1; delay <= 10; delay++) {
        cave self = enter("hollow", 1, 0);
        const hero *who = stand(&self, 50, 9);
        while (who->body.hits & RP_HIT_FLOOR) play(&self, HOLD(RIGHT), 1);
        play(&self, 0, delay - 1);
        play(&self, HOLD(JUMP), 1);
        assert_int_equal(who->body.vy < 0, delay <= 6);
        leave(&self);
    }
}

static void a_jump_counts_just_before_landing_but_no_earlier(void **state) {
    (void)state;
    const int heights[] = {12, 48}; // About 2 and 9 ticks from the floor when jump goes down.
    for (int i = 0; i < 2; i++) {
        cave self = enter("hollow", 1, 0);
        const hero *who = &self.world->heroes[0];
        put(&self, 0, who->body.x, who->body.y - RP_FIXED(heights[i]));
        play(&self, 0, 8);
        assert_int_equal(who->body.machine.state, AIRBORNE);
        play(&self, HOLD(JUMP), 30);
        assert_int_equal(who->jumped_at != 0, i == 0);
        leave(&self);
    }
}

static void planks_let_a_hero_up_hold_it_and_let_it_down(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    self.world->enemy_count = 0;
    const hero *who = stand(&self, 50, 23);
    play(&self, HOLD(JUMP), 50);
    assert_int_equal(row_of(who), 20);
    play(&self, HOLD(DOWN), 10);
    assert_int_equal(row_of(who), 20);
    play(&self, HOLD(DOWN) | HOLD(JUMP), 30);
    assert_int_equal(row_of(who), 23);
    leave(&self);
}

static void a_ladder_is_climbed_hung_from_and_left_at_either_end(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    const hero *who = stand(&self, 46.25, 23);
    play(&self, HOLD(UP), 40);
    rp_fixed hanging = who->body.y;
    play(&self, 0, 30);
    assert_int_equal(who->body.y, hanging);
    play(&self, HOLD(UP), 200);
    assert_int_equal(who->body.y, RP_FIXED(10 * TILE));
    assert_int_equal(who->body.machine.state, WALKING);
    play(&self, HOLD(DOWN), 200);
    assert_int_equal(who->body.y, RP_FIXED(24 * TILE));
    assert_int_equal(who->body.machine.state, WALKING);
    leave(&self);
}

static void a_spring_throws_a_hero_over_seven_tiles(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    put_at(&self, 0, fixture(&self, SPRING, 0));
    assert_in_range(highest_rise(&self, 0, 0), 7 * TILE, 8 * TILE);
    leave(&self);
}

static void no_play_puts_a_hero_or_an_enemy_in_rock(void **state) {
    (void)state;
    const rp_game *game = test_game("caverns");
    for (uint64_t seed = 0; seed < 12; seed++) {
        cave self = enter(game->modes.items[seed % LEVEL_COUNT].name, MAX_HEROES, seed);
        rp_terrain terrain = rp_level_terrain(self.level);
        rp_random random = {seed};
        for (int seat = 1; seat < MAX_HEROES; seat++) {
            put_at(&self, seat, fixture(&self, LANTERN, seat - 1));
        }
        for (int tick = 0; tick < 6000; tick++) {
            int seat = rp_random_below(&random, 12 * MAX_HEROES);
            if (seat < MAX_HEROES) hold(&self, seat, (unsigned)rp_random_below(&random, 64));
            rp_recording_step(&self.recording);
            for (int i = 0; i < MAX_HEROES + self.world->enemy_count; i++) {
                const rp_character *body = i < MAX_HEROES ? &self.world->heroes[i].body
                                                          : &self.world->enemies[i - MAX_HEROES];
                rp_fixed height = i < MAX_HEROES ? HERO_HEIGHT : RP_FIXED(10);
                rp_aabb box = {body->x - HERO_WIDTH / 2, body->y - height, HERO_WIDTH, height};
                assert_false(rp_terrain_under(&terrain, box) &
                             (RP_TERRAIN_SOLID | self.world->shut_gates));
            }
        }
        leave(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_is_higher_the_longer_it_is_held),
        cmocka_unit_test(a_jump_counts_just_after_a_ledge_but_no_later),
        cmocka_unit_test(a_jump_counts_just_before_landing_but_no_earlier),
        cmocka_unit_test(planks_let_a_hero_up_hold_it_and_let_it_down),
        cmocka_unit_test(a_ladder_is_climbed_hung_from_and_left_at_either_end),
        cmocka_unit_test(a_spring_throws_a_hero_over_seven_tiles),
        cmocka_unit_test(no_play_puts_a_hero_or_an_enemy_in_rock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
