#include "simulator/scenarios.h"

#include <math.h>

const sim_route sim_ordinary_route = {100 * RP_MILLISECOND, 10 * RP_MILLISECOND, 2};
const sim_route sim_terrible_route = {300 * RP_MILLISECOND, 60 * RP_MILLISECOND, 20, 10};

enum { QUIET_ENDING_TICKS = 6 * 60 }; ///< So that every press has time to land.

sim_traffic sim_measure(sim_world *world, int players, int seconds, sim_style style,
                        sim_route route) {
    sim_start_match(world, "arena", players, seconds + QUIET_ENDING_TICKS / 60, route);
    for (int i = 0; i < players; i++) {
        world->players[i]->style = style;
        world->players[i]->last_press_tick = seconds * 60;
        world->players[i]->route = route;
    }
    sim_run(world, seconds * RP_SECOND);
    sim_traffic traffic = {0};
    for (int i = 0; i < players; i++) {
        const sim_route *used = &world->players[i]->route;
        traffic.bytes_up = fmax(traffic.bytes_up, (double)used->bytes_up / seconds);
        traffic.bytes_down = fmax(traffic.bytes_down, (double)used->bytes_down / seconds);
        traffic.datagrams =
            fmax(traffic.datagrams, (double)(used->datagrams_up + used->datagrams_down) / seconds);
    }
    rp_results *results = sim_finish_match(world, players, 60 * RP_SECOND);
    int64_t late = 0;
    for (int i = 0; i < players; i++) {
        rp_client_stats stats = rp_client_stats_of(world->players[i]->client);
        traffic.presses_sent += stats.presses_sent;
        traffic.desyncs += stats.desyncs;
        traffic.unseen_inputs += world->players[i]->unseen_inputs;
        late += stats.presses_late;
    }
    traffic.on_time = 1 - (double)late / (double)rp_max(1, traffic.presses_sent);
    traffic.presses_played = results->columns[0];
    free(results);
    return traffic;
}

static sim_route random_route(rp_random *random) {
    sim_route route = {0};
    route.round_trip = rp_random_below(random, 400) * RP_MILLISECOND;
    route.jitter = rp_random_below(random, 60) * RP_MILLISECOND;
    route.loss_percent = (int)rp_max(0, rp_random_between(random, -10, 20));
    route.duplicate_percent = (int)rp_max(0, rp_random_between(random, -10, 20));
    route.burst_length = (int)rp_max(1, rp_random_between(random, -3, 3));
    return route;
}

/// Returns whether presses may have been lost with a link or a server.
static bool have_mishap(sim_world *world, sim_player *victim, const rp_join *join) {
    rp_random *random = &world->random;
    const rp_time duration = rp_random_between(random, 100, 7000) * RP_MILLISECOND;
    switch (rp_random_below(random, 8)) {
    case 0:
    case 1:
        victim->route.cut = true;
        sim_run(world, duration);
        victim->route.cut = false;
        return false;
    case 2:
        sim_kill(victim);
        sim_run(world, duration / 4);
        sim_restart(world, victim);
        rp_client_join(victim->client, join);
        return true;
    case 3:
        sim_kill_host(world);
        sim_run(world, duration);
        sim_restart_host(world);
        return true;
    case 4: victim->route = random_route(random); return false;
    default: return false;
    }
}

void sim_random_match(uint64_t seed) {
    enum { SECONDS = 24, LAST_PRESS_TICK = 8 * 60 };
    sim_world *world = sim_create(seed);
    rp_random *random = &world->random;
    const int count = rp_random_between(random, 1, 5);
    sim_start_match(world, "arena", count, SECONDS, sim_ordinary_route);
    for (int i = 0; i < count; i++) {
        sim_player *player = world->players[i];
        player->route = random_route(random);
        player->style = rp_random_below(random, SIM_STILL + 1);
        player->frame = rp_max(0, rp_random_between(random, -30, 34)) * RP_MILLISECOND;
        player->last_press_tick = LAST_PRESS_TICK;
    }
    sim_run(world, rp_random_between(random, 200, 4000) * RP_MILLISECOND);
    sim_player *victim = world->players[rp_random_below(random, count)];
    rp_join join = sim_join(victim, "arena", count, SECONDS);
    bool lost_a_link = have_mishap(world, victim, &join);

    rp_results *results = sim_finish_match(world, count, 120 * RP_SECOND);
    int64_t presses = 0;
    for (int i = 0; i < count; i++) {
        rp_client_stats stats = rp_client_stats_of(world->players[i]->client);
        assert_int_equal(stats.desyncs, 0);
        lost_a_link |= stats.reconnects > 0;
        presses += stats.presses_sent;
    }
    if (!lost_a_link) assert_int_equal(results->columns[0], presses);
    assert_int_equal(results->ticks, SECONDS * 60);
    assert_int_equal(rp_host_metrics_of(world->host).bad_messages, 0);
    free(results);
    sim_destroy(world);
}
