#include "cave.h"

static void visit(cave *self, int kind, int nth) {
    put_at(self, 0, fixture(self, kind, nth));
    play(self, 0, 1);
}

static void strike_lever_number(cave *self, int nth) {
    visit(self, LEVER, nth);
    play(self, HOLD(ACTION), 20);
}

static void fall_on_spikes(cave *self, int seat) {
    put(self, seat, RP_FIXED(23 * TILE), RP_FIXED(22 * TILE));
    play(self, 0, FALLEN_TICKS + 2);
}

static rp_character *enemy_of_kind(cave *self, int kind) {
    rp_character *enemy = self->world->enemies;
    while (enemy->entity.kind != kind) enemy++;
    return enemy;
}

static rp_fixed middle_of(const cave *self, const rp_entity *place) {
    return rp_entity_object(self->level, place)->box.x + RP_FIXED(TILE) / 2;
}

static void every_object_of_every_level_is_placed(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        cave self = enter(test_game("caverns")->modes.items[level].name, 1, 0);
        const int starts = 1;
        assert_int_equal(self.world->fixture_count + self.world->enemy_count + starts,
                         self.level->objects.count);
        leave(&self);
    }
}

static void the_exit_opens_with_enough_gems_and_the_first_escape_sets_the_time(void **state) {
    (void)state;
    cave self = enter("hollow", 2, 0);
    self.world->enemy_count = 0;
    for (int gem = 0; gem < self.world->gems_needed; gem++) {
        visit(&self, EXIT, 0);
        assert_int_equal(self.world->escaped_at, 0);
        visit(&self, GEM, gem);
        visit(&self, GEM, gem);
        assert_int_equal(self.world->gems, gem + 1);
    }
    visit(&self, EXIT, 0);
    uint32_t escaped_at = self.recording.match.tick;
    assert_true(play(&self, 0, 4 * TICK_RATE));
    assert_false(play(&self, 0, TICK_RATE));

    rp_report report;
    rp_match_report(&self.recording.match, &report);
    assert_int_equal(report.columns[COLUMN_TIME], escaped_at);
    assert_int_equal(report.columns[COLUMN_GEMS], 18);
    assert_int_equal(report.seats[0].score, 18 * 100 + 500);
    assert_int_equal(report.seats[1].score, 0);
    assert_int_equal(report.marks.count, 2);
    assert_int_equal(report.marks.recent[0].kind, MARK_EXIT_OPEN);
    assert_int_equal(report.marks.recent[1].kind, MARK_ESCAPE);
    leave(&self);
}

static void a_fallen_hero_returns_at_the_teams_last_lantern(void **state) {
    (void)state;
    cave self = enter("hollow", 2, 0);
    const hero *second = &self.world->heroes[1];
    fall_on_spikes(&self, 1);
    assert_int_equal(second->body.x, self.world->heroes[0].body.x);
    visit(&self, LANTERN, 1);
    for (int falls = 2; falls < 15; falls++) {
        fall_on_spikes(&self, 1);
        assert_true(in_play(second));
        assert_int_equal(second->falls, falls);
        assert_int_equal(second->body.x, middle_of(&self, fixture(&self, LANTERN, 1)));
    }
    leave(&self);
}

static void nothing_comes_for_those_who_wait_at_the_start_or_a_lantern(void **state) {
    (void)state;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        cave self = enter(test_game("caverns")->modes.items[level].name, MAX_HEROES, 0);
        for (int nth = -1; nth < 0 || fixture(&self, LANTERN, nth); nth++) {
            if (nth >= 0) visit(&self, LANTERN, nth);
            play(&self, 0, 60 * TICK_RATE);
        }
        for (int seat = 0; seat < MAX_HEROES; seat++) {
            assert_int_equal(self.world->heroes[seat].falls, 0);
        }
        leave(&self);
    }
}

static void with_limited_lives_the_match_ends_when_everyone_is_out(void **state) {
    (void)state;
    rp_header header = test_header(test_game("caverns"), "hollow", 2, 0);
    header.rules.options[OPTION_LIVES] = 2;
    cave self = enter_with(&header);
    fall_on_spikes(&self, 0);
    assert_true(in_play(&self.world->heroes[0]));
    fall_on_spikes(&self, 0);
    assert_int_equal(self.world->heroes[0].body.machine.state, OUT);
    assert_true(play(&self, 0, 10 * TICK_RATE));
    fall_on_spikes(&self, 1);
    fall_on_spikes(&self, 1);
    assert_false(play(&self, 0, 3 * TICK_RATE));
    leave(&self);
}

static void those_who_are_out_do_not_wait_for_ever_for_a_player_who_left(void **state) {
    (void)state;
    rp_header header = test_header(test_game("caverns"), "hollow", 2, 0);
    header.rules.options[OPTION_LIVES] = 1;
    cave self = enter_with(&header);
    rp_recording_absence(&self.recording, 1);
    fall_on_spikes(&self, 0);
    assert_true(play(&self, 0, 29 * TICK_RATE));
    assert_false(play(&self, 0, 2 * TICK_RATE));
    leave(&self);
}

static void a_newcomer_appears_at_the_last_lantern_as_the_character_they_chose(void **state) {
    (void)state;
    const rp_game *game = test_game("caverns");
    rp_header header = test_header(game, "hollow", 2, 0);
    rp_player newcomer = header.players[1];
    header.players[1] = (rp_player){0};
    cave self = enter_with(&header);
    visit(&self, LANTERN, 0);
    assert_false(self.world->heroes[1].joined);
    newcomer.options[OPTION_CHARACTER] = 4;
    assert_true(rp_recording_join(&self.recording, 1, &newcomer));
    play(&self, 0, 1);
    assert_true(in_play(&self.world->heroes[1]));
    assert_int_equal(self.world->heroes[1].body.x, middle_of(&self, fixture(&self, LANTERN, 0)));
    assert_int_equal(self.world->heroes[1].character, 3);
    leave(&self);
}

static void a_player_who_is_away_comes_back_unharmed_where_they_were(void **state) {
    (void)state;
    cave self = enter("hollow", 2, 0);
    const hero *second = &self.world->heroes[1];
    const rp_character *beetle = enemy_of_kind(&self, BEETLE);
    rp_fixed x = beetle->x;
    rp_player player = self.recording.match.players[1];
    put(&self, 1, x, beetle->y);
    rp_recording_absence(&self.recording, 1);
    play(&self, 0, 600);
    assert_true(rp_recording_join(&self.recording, 1, &player));
    play(&self, 0, 30);
    assert_true(in_play(second));
    assert_int_equal(second->body.x, x);
    assert_int_equal(second->falls, 0);
    leave(&self);
}

static void each_enemy_is_beaten_or_not_by_how_it_is_met(void **state) {
    (void)state;
    const struct {
        int kind, height;
        unsigned buttons;
        bool wins;
    } meetings[] = {
        {BEETLE, 0, 0, false},  {BEETLE, 14, 0, true},           {BEETLE, 0, HOLD(ACTION), true},
        {URCHIN, 14, 0, false}, {URCHIN, 0, HOLD(ACTION), true}, {BAT, 0, HOLD(ACTION), true},
    };
    for (int i = 0; i < RP_COUNT(meetings); i++) {
        cave self = enter("hollow", 1, 0);
        const rp_character *enemy = enemy_of_kind(&self, meetings[i].kind);
        put(&self, 0, enemy->x, enemy->y - RP_FIXED(meetings[i].height));
        play(&self, meetings[i].buttons, 10);
        assert_int_equal(enemy->entity.stamp != 0, meetings[i].wins);
        assert_int_equal(self.world->heroes[0].falls, !meetings[i].wins);
        leave(&self);
    }
}

static void a_bat_swoops_on_a_hero_below_and_crawlers_keep_to_their_ledges(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    const rp_character *bat = enemy_of_kind(&self, BAT);
    const cavern before = *self.world;
    play(&self, 0, 2000);
    for (int i = 0; i < before.enemy_count; i++) {
        assert_int_equal(self.world->enemies[i].y, before.enemies[i].y);
    }
    put(&self, 0, bat->x, RP_FIXED(10 * TILE));
    play(&self, 0, 110);
    assert_int_equal(self.world->heroes[0].falls, 1);
    play(&self, 0, 400);
    assert_int_equal(bat->machine.state, LURKING);
    leave(&self);
}

static void a_gate_bars_the_way_until_its_lever_is_struck(void **state) {
    (void)state;
    cave self = enter("hollow", 1, 0);
    self.world->enemy_count = 0;
    rp_fixed gate = middle_of(&self, fixture(&self, GATE, 0));
    for (int struck = 0; struck <= 1; struck++) {
        struck ? strike_lever_number(&self, 0) : visit(&self, LEVER, 0);
        put(&self, 0, gate - RP_FIXED(2 * TILE), RP_FIXED(24 * TILE));
        play(&self, HOLD(RIGHT), 40);
        assert_int_equal(self.world->heroes[0].body.x > gate, struck);
    }
    leave(&self);
}

static void the_shafts_gate_needs_both_levers(void **state) {
    (void)state;
    cave self = enter("shaft", 1, 0);
    strike_lever_number(&self, 1);
    strike_lever_number(&self, 1);
    assert_int_not_equal(self.world->shut_gates, 0);
    strike_lever_number(&self, 0);
    assert_int_equal(self.world->shut_gates, 0);
    leave(&self);
}

static void the_forges_vents_warn_before_they_burn_and_levers_quicken_them(void **state) {
    (void)state;
    cave self = enter("forge", 1, 0);
    put_at(&self, 0, fixture(&self, VENT, 0));
    play(&self, 0, VENT_WARNING - 1);
    assert_true(in_play(&self.world->heroes[0]));
    play(&self, 0, 1);
    assert_false(in_play(&self.world->heroes[0]));
    play(&self, 0, FALLEN_TICKS + 1);
    int period = self.world->vent_period;
    strike_lever_number(&self, 0);
    assert_true(self.world->vent_period < period);
    leave(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_object_of_every_level_is_placed),
        cmocka_unit_test(the_exit_opens_with_enough_gems_and_the_first_escape_sets_the_time),
        cmocka_unit_test(a_fallen_hero_returns_at_the_teams_last_lantern),
        cmocka_unit_test(nothing_comes_for_those_who_wait_at_the_start_or_a_lantern),
        cmocka_unit_test(with_limited_lives_the_match_ends_when_everyone_is_out),
        cmocka_unit_test(those_who_are_out_do_not_wait_for_ever_for_a_player_who_left),
        cmocka_unit_test(a_newcomer_appears_at_the_last_lantern_as_the_character_they_chose),
        cmocka_unit_test(a_player_who_is_away_comes_back_unharmed_where_they_were),
        cmocka_unit_test(each_enemy_is_beaten_or_not_by_how_it_is_met),
        cmocka_unit_test(a_bat_swoops_on_a_hero_below_and_crawlers_keep_to_their_ledges),
        cmocka_unit_test(a_gate_bars_the_way_until_its_lever_is_struck),
        cmocka_unit_test(the_shafts_gate_needs_both_levers),
        cmocka_unit_test(the_forges_vents_warn_before_they_burn_and_levers_quicken_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
