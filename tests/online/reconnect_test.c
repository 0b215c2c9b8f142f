// Losing a link, a program or the server, and coming back.
#include "simulator/scenarios.h"

static const sim_route loopback = {0};

static int seat_of(const sim_player *player) {
    int count;
    return rp_client_seats(player->client, &count)[0];
}

static rp_time restart_and_rejoin(sim_world *world, sim_player *player, const char *game) {
    sim_restart(world, player);
    rp_join join = sim_join(player, game, 1, 0);
    rp_client_join(player->client, &join);
    return sim_run_until(world, player, RP_CLIENT_PLAYING, 30 * RP_SECOND);
}

static void a_killed_program_gets_its_seat_back_and_nobody_else_waits(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 3, 30, sim_ordinary_route);
    sim_player *victim = world->players[1];
    const int seat = seat_of(victim);
    sim_run(world, 3 * RP_SECOND);
    sim_kill(victim);
    sim_run(world, 20 * RP_SECOND);
    victim->route.address++;
    restart_and_rejoin(world, victim, "arena");

    assert_int_equal(seat_of(victim), seat);
    free(sim_finish_match(world, 3, 30 * RP_SECOND));
    assert_true(rp_client_stats_of(victim->client).presses_sent > 0);
    assert_int_equal(world->players[0]->stalls + world->players[2]->stalls, 0);
}

static void rejoining_takes_the_same_work_at_minute_1_and_minute_120(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 1, 7300, loopback);
    sim_player *player = world->players[0];
    player->style = SIM_MASHING;
    const int minutes[] = {1, 119};
    rp_time waits[2];
    for (int i = 0; i < 2; i++) {
        player->frame = 50 * RP_MILLISECOND;
        sim_run(world, minutes[i] * 60 * RP_SECOND);
        player->frame = 0;
        sim_kill(player);
        waits[i] = restart_and_rejoin(world, player, "arena");
    }
    int generation;
    assert_int_equal(rp_client_replay(player->client, &generation).size,
                     0); // Play did not wait for it.
    assert_true(waits[0] < RP_SECOND && waits[1] < RP_SECOND);
    free(sim_finish_match(world, 1, 200 * RP_SECOND));
}

static void a_cut_link_is_marked_in_a_replay_that_spans_every_tick(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 2, 20, sim_ordinary_route);
    sim_player *victim = world->players[0];
    sim_run(world, 2 * RP_SECOND);
    victim->route.cut = true;
    sim_run(world, 10 * RP_SECOND);
    assert_int_equal(rp_client_phase_of(victim->client), RP_CLIENT_RECONNECTING);
    victim->route.cut = false;
    free(sim_finish_match(world, 2, 30 * RP_SECOND));

    rp_error error;
    rp_timeline *timeline = rp_timeline_open(
        test_game("arena"), rp_buffer_bytes(&sim_match_of(world, victim)->file), 0, &error);
    assert_false(rp_timeline_survey(timeline, UINT32_MAX));
    int count;
    const rp_mark *marks = rp_timeline_marks(timeline, &count);
    assert_int_equal(rp_timeline_length(timeline), 20 * 60);
    assert_int_equal(count, 2);
    assert_true(marks[0].kind == RP_MARK_ABSENT && marks[0].seat == seat_of(victim));
    assert_true(marks[1].kind == RP_MARK_JOINED && marks[1].tick > 11 * 60);
    assert_int_equal(rp_client_stats_of(victim->client).reconnects, 1);
    rp_timeline_close(timeline);
}

static void a_match_that_ended_during_an_outage_is_still_received_whole(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 2, 5, sim_ordinary_route);
    sim_run(world, 2 * RP_SECOND);
    world->players[0]->route.cut = true;
    sim_run(world, 15 * RP_SECOND);
    world->players[0]->route.cut = false;
    free(sim_finish_match(world, 2, 10 * RP_SECOND));
}

static void a_seat_is_held_for_60_seconds_and_then_the_match_is_abandoned(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 1, 600, loopback);
    sim_run(world, RP_SECOND);
    const sim_stored_match *match = sim_match_of(world, world->players[0]);
    sim_kill(world->players[0]);
    sim_run(world, 60 * RP_SECOND);
    assert_int_equal(match->status, RP_STATUS_LIVE);
    sim_run(world, 6 * RP_SECOND);
    assert_int_equal(match->status, RP_STATUS_ABANDONED);
    assert_int_equal(rp_host_metrics_of(world->host).rooms, 0);
}

static void a_second_program_with_the_same_name_does_not_take_the_firsts_seat(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 1, 30, sim_ordinary_route);
    sim_player *first = world->players[0], *second = sim_connect(world, loopback);
    first->style = SIM_STILL;
    sim_run(world, 2 * RP_SECOND);
    sim_kill(second);
    second->identity = first->identity;
    rp_copy_text(second->name, sizeof second->name, first->name);
    restart_and_rejoin(world, second, "arena");

    assert_string_not_equal(rp_client_header(first->client)->id,
                            rp_client_header(second->client)->id);
    assert_int_equal(rp_client_stats_of(first->client).reconnects, 0);
}

static void a_match_goes_on_from_the_stored_tick_after_the_server_is_killed(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 3, 10, sim_ordinary_route);
    sim_player *spectator = sim_connect(world, sim_ordinary_route);
    rp_client_watch(spectator->client, rp_client_header(world->players[0]->client)->id);
    sim_run(world, 4 * RP_SECOND);
    sim_kill_host(world);
    sim_run(world, 20 * RP_SECOND);
    sim_restart_host(world);

    rp_results *results = sim_finish_match(world, 3, 30 * RP_SECOND);
    sim_run(world, RP_SECOND);
    rp_timeline *watched = rp_client_timeline(spectator->client);
    rp_timeline_seek(watched, UINT32_MAX);
    assert_int_equal(results->ticks, 600);
    assert_int_equal(rp_match_hash(rp_timeline_match(watched)), results->state_hash);
    free(results);
}

static void a_resumed_match_that_nobody_returns_to_is_interrupted(void **state) {
    sim_world *world = *state;
    sim_start_match(world, "arena", 1, 600, loopback);
    sim_run(world, 3 * RP_SECOND);
    const sim_stored_match *match = sim_match_of(world, world->players[0]);
    const uint32_t stored_tick = match->tick;
    sim_kill(world->players[0]);
    sim_kill_host(world);
    sim_restart_host(world);
    sim_run(world, 59 * RP_SECOND);
    assert_int_equal(match->status, RP_STATUS_LIVE);
    sim_run(world, 2 * RP_SECOND);

    rp_outline outline;
    assert_true(rp_replay_outline(rp_buffer_bytes(&match->file), &outline, &(rp_error){""}));
    assert_int_equal(outline.status, RP_STATUS_INTERRUPTED);
    assert_int_equal(outline.end.tick, stored_tick);
}

static void a_server_that_never_answers_is_named(void **state) {
    sim_world *world = *state;
    sim_kill_host(world);
    sim_player *player = sim_connect(world, loopback);
    sim_run_until(world, player, RP_CLIENT_FAILED, 7 * RP_SECOND);
    assert_contains(rp_client_problem(player->client), "cannot reach simulated:1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIM_TEST(a_killed_program_gets_its_seat_back_and_nobody_else_waits),
        SIM_TEST(rejoining_takes_the_same_work_at_minute_1_and_minute_120),
        SIM_TEST(a_cut_link_is_marked_in_a_replay_that_spans_every_tick),
        SIM_TEST(a_match_that_ended_during_an_outage_is_still_received_whole),
        SIM_TEST(a_seat_is_held_for_60_seconds_and_then_the_match_is_abandoned),
        SIM_TEST(a_second_program_with_the_same_name_does_not_take_the_firsts_seat),
        SIM_TEST(a_match_goes_on_from_the_stored_tick_after_the_server_is_killed),
        SIM_TEST(a_resumed_match_that_nobody_returns_to_is_interrupted),
        SIM_TEST(a_server_that_never_answers_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
