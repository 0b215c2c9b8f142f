// A short outage costs a player nothing.
#include "host/state.h"
#include "simulator/scenarios.h"

static const rp_time outages[] = {RP_SECOND, 4 * RP_SECOND, 20 * RP_SECOND};
static const sim_route home_route = {30 * RP_MILLISECOND, 4 * RP_MILLISECOND};

static int seat_of(const sim_player *player) {
    int count;
    return rp_client_seats(player->client, &count)[0];
}

/// The tick of the first absence of a player in the stored log, or 0.
static uint32_t first_absence(sim_world *world, const sim_player *player) {
    const rp_bytes file = rp_buffer_bytes(&sim_match_of(world, player)->file);
    rp_outline outline;
    assert_true(rp_replay_outline(file, &outline, &(rp_error){""}));
    rp_log_cursor cursor = {outline.log_offset};
    for (rp_record record;
         rp_log_read(file, &outline.header.layout, &cursor, &record) == RP_WIRE_OK;) {
        if (record.type == RP_RECORD_ABSENCE && record.seat == seat_of(player)) return record.tick;
    }
    return 0;
}

static void cut(sim_world *world, rp_time duration) {
    world->players[0]->route.cut = true;
    sim_run(world, duration);
    world->players[0]->route.cut = false;
}

static void suspend_program(sim_world *world, rp_time duration) {
    world->players[0]->frame = duration;
    sim_run(world, duration);
    world->players[0]->frame = 0;
}

static void look_away(sim_world *world, rp_time duration) {
    rp_client_set_away(world->players[0]->client, true);
    sim_run(world, duration);
    rp_client_set_away(world->players[0]->client, false);
}

static void stop_server(sim_world *world, rp_time duration) {
    world->host_due_at = world->now + duration;
    sim_run(world, duration);
}

static void change_port(sim_world *world, rp_time duration) {
    world->players[0]->route.port++;
    sim_run(world, duration);
}

/// Checks that every press of every player lands on its tick, and that nobody is marked away.
static void assert_costs_nothing(int players, void (*mishap)(sim_world *, rp_time),
                                 rp_time duration) {
    sim_world *world = sim_create((uint64_t)duration);
    sim_start_match(world, "arena", players, 12, home_route);
    for (int i = 0; i < players; i++) world->players[i]->last_press_tick = 10 * 60;
    sim_run(world, 3 * RP_SECOND);
    mishap(world, duration);
    for (int step = 0; step < 300; step++) {
        const uint32_t before = rp_client_match(world->players[0]->client)->tick;
        sim_run(world, 10 * RP_MILLISECOND);
        assert_in_range(rp_client_match(world->players[0]->client)->tick - before, 0, 3);
    }

    rp_results *results = sim_finish_match(world, players, 20 * RP_SECOND);
    int64_t presses = 0;
    for (int i = 0; i < players; i++) {
        rp_client_stats stats = rp_client_stats_of(world->players[i]->client);
        assert_int_equal(stats.presses_late, 0);
        assert_int_equal(first_absence(world, world->players[i]), 0);
        presses += stats.presses_sent;
    }
    assert_int_equal(results->columns[0], presses);
    free(results);
    sim_destroy(world);
}

static void a_match_waits_for_its_only_player(void **state) {
    (void)state;
    for (int i = 0; i < RP_COUNT(outages); i++) assert_costs_nothing(1, cut, outages[i]);
    assert_costs_nothing(1, cut, 55 * RP_SECOND);
    assert_costs_nothing(1, suspend_program, 10 * RP_SECOND);
    assert_costs_nothing(1, change_port, RP_SECOND);
    assert_costs_nothing(1, look_away, 90 * RP_SECOND);
}

static void matches_go_on_from_where_they_were_when_a_stopped_server_continues(void **state) {
    (void)state;
    for (int players = 1; players <= 3; players += 2) {
        assert_costs_nothing(players, stop_server, RP_SECOND);
        assert_costs_nothing(players, stop_server, 70 * RP_SECOND);
    }
}

static void one_who_looks_away_is_absent_at_once_and_keeps_their_seat_past_any_hold(void **state) {
    (void)state;
    sim_world *world = sim_create(1);
    sim_start_match(world, "arena", 3, 100, home_route);
    sim_player *absentee = world->players[0];
    const rp_client *other = world->players[1]->client;
    sim_run(world, 3 * RP_SECOND);
    const uint32_t left_at = rp_client_match(absentee->client)->tick;
    look_away(world, RP_SEAT_HOLD + 20 * RP_SECOND);
    assert_in_range(first_absence(world, absentee), left_at - 5, left_at + 15);
    assert_false(rp_client_match(other)->inputs[seat_of(absentee)].present);
    assert_true(rp_client_match(other)->tick > left_at + 79 * 60);

    sim_run(world, 700 * RP_MILLISECOND);
    assert_int_equal(rp_client_phase_of(absentee->client), RP_CLIENT_PLAYING);
    assert_true(rp_client_match(other)->inputs[seat_of(absentee)].present);
    free(sim_finish_match(world, 3, 40 * RP_SECOND));
    sim_destroy(world);
}

static void among_others_a_silent_player_is_away_in_half_a_second_and_back_at_once(void **state) {
    (void)state;
    for (int i = 0; i < RP_COUNT(outages); i++) {
        sim_world *world = sim_create(i);
        sim_start_match(world, "arena", 3, 30, home_route);
        sim_player *victim = world->players[0];
        sim_run(world, 3 * RP_SECOND);
        const uint32_t cut_at = rp_client_match(victim->client)->tick;
        cut(world, outages[i]);
        sim_run(world, 700 * RP_MILLISECOND);

        assert_in_range(first_absence(world, victim), cut_at + 10, cut_at + 36);
        assert_int_equal(rp_client_phase_of(victim->client), RP_CLIENT_PLAYING);
        assert_true(rp_client_match(world->players[1]->client)->inputs[seat_of(victim)].present);
        free(sim_finish_match(world, 3, 40 * RP_SECOND));
        assert_int_equal(world->players[1]->stalls + world->players[2]->stalls, 0);
        sim_destroy(world);
    }
}

static void play_goes_on_within_a_second_of_a_change_of_port(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 2, 10, home_route);
    sim_player *victim = world->players[0];
    sim_run(world, 3 * RP_SECOND);
    change_port(world, RP_SECOND);

    assert_int_equal(rp_client_stats_of(victim->client).reconnects, 1);
    assert_int_equal(rp_client_phase_of(victim->client), RP_CLIENT_PLAYING);
    assert_true(rp_client_match(world->players[1]->client)->inputs[seat_of(victim)].present);
    free(sim_finish_match(world, 2, 20 * RP_SECOND));
}

static void a_link_that_is_only_lossy_is_never_away(void **state) {
    sim_world *world = *state;
    const sim_route near_and_lossy = {20 * RP_MILLISECOND, .loss_percent = 20};
    for (int i = 0; i < 4; i++) {
        sim_player *player = sim_connect(world, i < 2 ? sim_terrible_route : near_and_lossy);
        rp_join join = sim_join(player, "arena", 4, 600);
        rp_client_join(player->client, &join);
    }
    world->players[0]->style = world->players[2]->style = SIM_STILL;
    free(sim_finish_match(world, 4, 620 * RP_SECOND));
    for (int i = 0; i < 4; i++) assert_int_equal(first_absence(world, world->players[i]), 0);
}

static void a_lone_player_cannot_hold_a_match_up_for_ever(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 1, 60, home_route);
    for (int i = 0; i < 6; i++) {
        sim_run(world, RP_SECOND);
        assert_int_equal(first_absence(world, world->players[0]), 0);
        cut(world, 55 * RP_SECOND);
    }
    assert_int_not_equal(first_absence(world, world->players[0]), 0);
}

/// Heights keeps a climber's time until they fall.
static bool bot_survives(uint64_t seed, int players, rp_time outage) {
    sim_world *world = sim_create(seed);
    sim_start_match(world, "heights", players, 0, home_route);
    for (int i = 0; i < players; i++) world->players[i]->style = SIM_BOT;
    sim_run(world, (8 + (rp_time)seed % 12) * RP_SECOND);
    cut(world, outage);
    sim_run(world, 6 * RP_SECOND);
    rp_report report;
    rp_match_report(rp_client_match(world->players[0]->client), &report);
    bool fell = false;
    for (int i = 0; i < (int)rp_min((int64_t)report.marks.count, RP_RECENT_MARKS); i++) {
        fell |= report.marks.recent[i].kind == 0 &&
                report.marks.recent[i].seat == seat_of(world->players[0]);
    }
    sim_destroy(world);
    return !fell;
}

static void climbers_survive_outages(void **state) {
    (void)state;
    enum { TRIES = 24 };
    for (int i = 0; i < RP_COUNT(outages); i++) {
        int with_others = 0;
        for (uint64_t seed = 1; seed <= TRIES; seed++) {
            assert_true(bot_survives(seed, 1, outages[i]));
            with_others += bot_survives(seed, 3, outages[i]);
        }
        assert_in_range(with_others, TRIES * 5 / 6, TRIES);
    }
}

static size_t full_backlog(rp_network *network, int link) {
    (void)network, (void)link;
    return RP_BULK_WINDOW;
}

static void a_client_that_cannot_get_its_snapshot_says_so(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 2, 60, home_route);
    sim_player *victim = world->players[0];
    sim_run(world, RP_SECOND);
    world->host->transport.network->backlog = full_backlog; // As when large datagrams are dropped.
    cut(world, RP_SECOND);
    sim_run_until(world, victim, RP_CLIENT_FAILED, 20 * RP_SECOND);
    assert_contains(rp_client_problem(victim->client), "the game's state does not arrive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_waits_for_its_only_player),
        cmocka_unit_test(one_who_looks_away_is_absent_at_once_and_keeps_their_seat_past_any_hold),
        cmocka_unit_test(matches_go_on_from_where_they_were_when_a_stopped_server_continues),
        cmocka_unit_test(among_others_a_silent_player_is_away_in_half_a_second_and_back_at_once),
        SIM_TEST(play_goes_on_within_a_second_of_a_change_of_port),
        SIM_TEST(a_link_that_is_only_lossy_is_never_away),
        SIM_TEST(a_lone_player_cannot_hold_a_match_up_for_ever),
        cmocka_unit_test(climbers_survive_outages),
        SIM_TEST(a_client_that_cannot_get_its_snapshot_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
