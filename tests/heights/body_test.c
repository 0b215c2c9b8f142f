#include "heights/body.h"
#include "support/testing.h"

enum { TOWER = 7, TOWERS = 40, FLOORS = 1000 };

static body standing_on(int32_t floor, int32_t x) {
    return (body){RP_FIXED(x), floor_top(floor), .floor = floor, .footing = 1, .standing = true};
}

static int32_t per_second(rp_fixed speed) {
    return rp_fixed_floor(rp_abs(speed) * TICK_RATE + RP_FIXED(0.5));
}

static int32_t middle_of(int32_t floor) {
    platform slab = tower_platform(TOWER, floor);
    return (slab.left + slab.right) / 2;
}

static int32_t height_of_jump(body self) {
    assert_true(body_move(&self, TOWER, 0, true) & JUMPED);
    while (self.vy > 0) body_move(&self, TOWER, 0, false);
    return rp_fixed_floor(self.y);
}

static void running_nears_its_top_speed_in_a_third_of_a_second(void **state) {
    (void)state;
    body self = standing_on(0, 50);
    for (int tick = 0; tick < TICK_RATE / 3; tick++) body_move(&self, TOWER, 1, false);
    assert_in_range(per_second(self.vx), 841, 930);
    for (int tick = 0; tick < TICK_RATE / 2; tick++) body_move(&self, TOWER, 1, false);
    assert_in_range(per_second(self.vx), 920, 930);
}

static void the_air_gives_half_the_push_and_keeps_most_of_the_speed(void **state) {
    (void)state;
    body grounded = standing_on(0, 500), airborne = {RP_FIXED(100), RP_FIXED(9000)};
    body_move(&grounded, TOWER, 1, false);
    body_move(&airborne, TOWER, 1, false);
    assert_int_equal(airborne.vx, grounded.vx / 2);

    airborne = (body){RP_FIXED(100), RP_FIXED(9000), PER_SECOND(900), JUMP_SPEED};
    for (int tick = 0; tick < 10; tick++) body_move(&airborne, TOWER, 0, false);
    assert_in_range(per_second(airborne.vx), 750, 899);
}

static void only_a_fast_jump_reaches_a_high_ledge(void **state) {
    (void)state;
    body self = standing_on(0, 500);
    self.vx = PER_SECOND(839);
    assert_in_range(height_of_jump(self), FLOOR_HEIGHT, 200);
    self.vx = PER_SECOND(-841);
    assert_in_range(height_of_jump(self), LEDGE_FLOORS * FLOOR_HEIGHT + 20, 790);
}

static void a_platform_lets_a_body_up_and_then_holds_it(void **state) {
    (void)state;
    body self = standing_on(0, middle_of(1));
    body_move(&self, TOWER, 0, true);
    for (int tick = 0; tick < TICK_RATE; tick++) body_move(&self, TOWER, 0, false);
    assert_true(self.standing);
    assert_int_equal(self.floor, 1);
    assert_int_equal(self.y, floor_top(1));
}

static void jumping_within_a_platform_adds_to_the_speed_once(void **state) {
    (void)state;
    body self = standing_on(0, middle_of(1));
    body_move(&self, TOWER, 0, true);
    while (body_rising_through(&self, TOWER) < 0) body_move(&self, TOWER, 0, false);
    const rp_fixed before = self.vy;

    assert_int_equal(body_move(&self, TOWER, 0, true), JUMPED | JUMPED_FAST | CHAINED);
    assert_int_equal(self.vy, before + FAST_JUMP_SPEED - GRAVITY);
    assert_int_equal(self.floor, 1);
    assert_int_not_equal(body_rising_through(&self, TOWER), 1);
}

static void a_press_that_meets_nothing_forfeits_the_next_chain(void **state) {
    (void)state;
    body self = standing_on(0, middle_of(1));
    body_move(&self, TOWER, 0, true);
    unsigned events = body_move(&self, TOWER, 0, true);
    while (body_rising_through(&self, TOWER) < 0) events |= body_move(&self, TOWER, 0, false);
    assert_int_equal(events | body_move(&self, TOWER, 0, true), 0);
}

static void a_press_just_before_landing_or_just_after_an_edge_still_jumps(void **state) {
    (void)state;
    body early = {RP_FIXED(500), RP_FIXED(30), .vy = PER_SECOND(-600)};
    unsigned events = body_move(&early, TOWER, 0, true);
    for (int tick = 0; tick < 4; tick++) events |= body_move(&early, TOWER, 0, false);
    assert_int_equal(events, LANDED | JUMPED);

    body late = standing_on(1, middle_of(1));
    int steer = middle_of(1) < TOWER_WIDTH / 2 ? 1 : -1;
    while (late.standing) body_move(&late, TOWER, steer, false);
    body_move(&late, TOWER, steer, false);
    assert_true(body_move(&late, TOWER, steer, true) & JUMPED);
}

static void a_wall_reverses_the_speed_and_takes_none(void **state) {
    (void)state;
    body at_wall = {RP_FIXED(970), RP_FIXED(9000), PER_SECOND(900)}, in_the_open = at_wall;
    in_the_open.x = RP_FIXED(500);
    assert_true(body_move(&at_wall, TOWER, 0, false) & BOUNCED);
    body_move(&in_the_open, TOWER, 0, false);
    assert_int_equal(at_wall.vx, -in_the_open.vx);
}

static int32_t first_platform_below(uint64_t tower, int32_t x, int32_t floor) {
    for (;; floor--) {
        platform slab = tower_platform(tower, floor);
        if (slab.kind && x + BODY_WIDTH / 2 >= slab.left && x - BODY_WIDTH / 2 <= slab.right) {
            return floor;
        }
    }
}

static void a_fall_at_any_speed_ends_on_the_first_platform_below(void **state) {
    (void)state;
    rp_random random = {1};
    for (int round = 0; round < 20000; round++) {
        uint64_t tower = rp_random_next(&random);
        int32_t x = rp_random_between(&random, BODY_WIDTH / 2, TOWER_WIDTH - BODY_WIDTH / 2);
        int32_t y = rp_random_below(&random, FLOORS * FLOOR_HEIGHT);
        body self = {RP_FIXED(x), RP_FIXED(y)};
        self.vy = -RP_FIXED(rp_random_below(&random, 1 << round % 20));
        while (!self.standing) {
            body_move(&self, tower, 0, false);
            assert_true(self.y >= 0);
        }
        assert_int_equal(self.y, floor_top(first_platform_below(tower, x, y / FLOOR_HEIGHT)));
    }
}

static void no_speed_takes_a_body_through_a_wall(void **state) {
    (void)state;
    rp_random random = {2};
    for (int round = 0; round < 20000; round++) {
        body self = standing_on(0, rp_random_between(&random, 24, 976));
        self.vx = RP_FIXED(rp_random_between(&random, -1000, 1000)) * (round % 50) / 10;
        body_move(&self, TOWER, rp_sign(self.vx), false);
        assert_in_range(self.x, RP_FIXED(24), RP_FIXED(976));
    }
}

/// Tries standing jumps from an edge and running jumps, steering for the target in the air.
static bool can_hop(uint64_t tower, int32_t from, int32_t to) {
    const platform start = tower_platform(tower, from), end = tower_platform(tower, to);
    const rp_fixed target = RP_FIXED(end.left + end.right) / 2;
    for (int way = 0; way < 4 * 12; way++) {
        const int run = way % 2 ? 1 : -1, run_ticks = way / 4 * 4;
        body self = standing_on(from, way & 2 ? start.left + 24 : start.right - 24);
        for (int tick = 0; tick < run_ticks; tick++) body_move(&self, tower, run, false);
        if (self.floor != from || !self.footing) continue;
        for (bool first = true; first || !self.standing; first = false) {
            body_move(&self, tower, rp_sign(target - self.x - 6 * self.vx), first);
        }
        if (self.floor >= to) return true;
    }
    return false;
}

static void every_platform_leads_higher_without_a_chain(void **state) {
    (void)state;
    int kinds[HIGH_LEDGE + 1] = {0};
    for (uint64_t tower = 0; tower < TOWERS; tower++) {
        for (int32_t from = 0, to = 1; to < FLOORS; to++) {
            platform slab = tower_platform(tower, to);
            if (slab.kind == NO_PLATFORM) continue;
            kinds[slab.kind]++;
            assert_true(slab.left >= 0 && slab.left < slab.right && slab.right <= TOWER_WIDTH);
            if (!can_hop(tower, from, to)) fail_msg("tower %d, floor %d", (int)tower, to);
            from = to;
        }
    }
    assert_true(kinds[PLAIN_PLATFORM] && kinds[BOOST_BLOCK] && kinds[HIGH_LEDGE]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_nears_its_top_speed_in_a_third_of_a_second),
        cmocka_unit_test(the_air_gives_half_the_push_and_keeps_most_of_the_speed),
        cmocka_unit_test(only_a_fast_jump_reaches_a_high_ledge),
        cmocka_unit_test(a_platform_lets_a_body_up_and_then_holds_it),
        cmocka_unit_test(jumping_within_a_platform_adds_to_the_speed_once),
        cmocka_unit_test(a_press_that_meets_nothing_forfeits_the_next_chain),
        cmocka_unit_test(a_press_just_before_landing_or_just_after_an_edge_still_jumps),
        cmocka_unit_test(a_wall_reverses_the_speed_and_takes_none),
        cmocka_unit_test(a_fall_at_any_speed_ends_on_the_first_platform_below),
        cmocka_unit_test(no_speed_takes_a_body_through_a_wall),
        cmocka_unit_test(every_platform_leads_higher_without_a_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
