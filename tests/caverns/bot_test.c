#include "cave.h"
#include "core/bot.h"

enum { PATIENCE = 4 * 60 * TICK_RATE, LATEST = 8 };

static const char *const mode_names[] = {"hollow", "shaft", "forge"};

/// Bots play the first `count` seats. Each change reaches the match up to `lateness` ticks late.
static void finish(cave *self, int count, int lateness) {
    rp_bot bots[MAX_HEROES] = {0};
    unsigned sent[MAX_HEROES][LATEST] = {0};
    uint32_t now = self->recording.match.tick, applied[MAX_HEROES] = {now, now, now, now};
    rp_random random = {self->world->seed};
    const rp_match *match = &self->recording.match;
    while (self->recording.status == RP_STATUS_LIVE && match->tick < PATIENCE) {
        for (int seat = 0; seat < count; seat++) {
            sent[seat][match->tick % LATEST] = rp_bot_play(&bots[seat], match, seat).held;
            // The link stalls now and then, and catches up by a change a tick.
            uint32_t *next = &applied[seat];
            if (match->tick - *next < (uint32_t)lateness && rp_random_below(&random, 3) == 0)
                continue;
            while (*next < match->tick && sent[seat][*next % LATEST] == match->inputs[seat].held) {
                ++*next;
            }
            hold(self, seat, sent[seat][(*next)++ % LATEST]);
        }
        rp_recording_step(&self->recording);
    }
    for (int seat = 0; seat < count; seat++) rp_bot_free(&bots[seat]);
    if (self->world->escaped_at) return;
    fail_msg("%d bots are stuck in %s with seed %u", count, mode_names[self->world->level],
             self->world->seed);
}

static void a_lone_bot_finishes_every_level_and_seldom_falls(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        int falls = 0;
        for (uint64_t seed = 1; seed <= 5; seed++) {
            cave self = enter(mode_names[level], 1, seed);
            finish(&self, 1, 0);
            falls += self.world->heroes[0].falls;
            leave(&self);
        }
        assert_in_range(falls, 0, 5);
    }
}

static void teams_finish_every_level_and_share_the_gems(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        for (int players = 2; players <= MAX_HEROES; players++) {
            cave self = enter(mode_names[level], players, (uint64_t)players);
            finish(&self, players, 0);
            assert_true(self.world->heroes[0].gems < self.world->gems);
            leave(&self);
        }
    }
}

static void a_bot_finishes_beside_a_player_who_does_nothing(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        cave self = enter(mode_names[level], 2, 7);
        finish(&self, 1, 0);
        leave(&self);
    }
}

static void a_bot_finishes_from_every_checkpoint(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        for (int nth = 0, more = true; more; nth++) {
            cave self = enter(mode_names[level], 1, 11);
            put_at(&self, 0, fixture(&self, LANTERN, nth));
            self.world->shut_gates = 0; // Some lanterns are behind them.
            finish(&self, 1, 0);
            more = fixture(&self, LANTERN, nth + 1) != NULL;
            leave(&self);
        }
    }
}

static void every_gem_can_be_reached(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        cave self = enter(mode_names[level], 1, 3);
        while (fixture(&self, GEM, self.world->gems_needed)) self.world->gems_needed++;
        finish(&self, 1, 0);
        leave(&self);
    }
}

static void a_bot_takes_over_wherever_a_player_left_off(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 9; seed++) {
        cave self = enter(mode_names[seed % LEVEL_COUNT], 1, seed);
        rp_random random = {seed};
        for (int i = 0; i < 200; i++) play(&self, (unsigned)rp_random_below(&random, 64), 9);
        finish(&self, 1, 0);
        leave(&self);
    }
}

static void bots_finish_when_their_presses_land_late(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        for (uint64_t seed = 1; seed <= 4; seed++) {
            int players = seed == 4 ? MAX_HEROES : 1;
            cave self = enter(mode_names[level], players, seed);
            finish(&self, players, LATEST - 2);
            leave(&self);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_bot_finishes_every_level_and_seldom_falls),
        cmocka_unit_test(teams_finish_every_level_and_share_the_gems),
        cmocka_unit_test(a_bot_finishes_beside_a_player_who_does_nothing),
        cmocka_unit_test(a_bot_finishes_from_every_checkpoint),
        cmocka_unit_test(every_gem_can_be_reached),
        cmocka_unit_test(a_bot_takes_over_wherever_a_player_left_off),
        cmocka_unit_test(bots_finish_when_their_presses_land_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
