// A crowd that does anything that the protocol allows, at any moment.
#include "simulator/scenarios.h"

#include <string.h>

enum { CROWD = 6, ACTIONS = 250, LONGEST_PAUSE_MS = 300 };

static bool one_in(sim_world *world, int count) {
    return rp_random_below(&world->random, count) == 0;
}

static const sim_player *anyone(sim_world *world) {
    return world->players[rp_random_below(&world->random, CROWD)];
}

static void join_somehow(sim_world *world, sim_player *player) {
    rp_random *random = &world->random;
    const bool drop_in = !one_in(world, 3);
    rp_join join = sim_join(player, drop_in ? "arena" : "heights", rp_random_between(random, 1, 3),
                            drop_in ? 4 : 0);
    join.kind = rp_random_below(random, RP_JOIN_CODE + 1);
    join.any_size = one_in(world, 2);
    join.ready = !one_in(world, 3);
    join.settings.is_private = one_in(world, 8);
    join.player_count = one_in(world, 5) ? 2 : 1;
    join.players[0].bot = one_in(world, 2);
    join.players[1] = join.players[0];
    const rp_room_view *room = rp_client_room(anyone(world)->client);
    if (room) memcpy(join.code, room->code, sizeof room->code);
    rp_client_join(player->client, &join);
}

static void watch_someone(sim_world *world, sim_player *player) {
    const rp_header *header = rp_client_header(anyone(world)->client);
    if (header) rp_client_watch(player->client, header->id);
}

/// Arena begins with its random numbers, which may be anything.
static void corrupt_state(rp_client *client) {
    if (!rp_online_match_is_running(client->match) || client->match->game != test_game("arena"))
        return;
    *(uint8_t *)client->match->rollback.confirmed.match.state ^= 1;
}

static void resize_room(rp_client *client, int seat_count) {
    rp_room_settings settings = rp_client_room(client)->settings;
    settings.rules.seat_count = seat_count;
    rp_client_configure_room(client, &settings);
}

static void act(sim_world *world, sim_player *player) {
    rp_client *client = player->client;
    const int seat = rp_random_below(&world->random, 4);
    const int32_t options[RP_MAX_SEAT_OPTIONS] = {seat};
    const bool seated = rp_client_room(client);
    switch (seated ? rp_random_below(&world->random, 19) : rp_random_below(&world->random, 3)) {
    case 0: watch_someone(world, player); break;
    case 1:
    case 2: join_somehow(world, player); break;
    case 3: rp_client_leave(client); break;
    case 4: rp_client_list_rooms(client); break;
    case 5: rp_client_kick(client, seat); break;
    case 6: rp_client_set_seat_options(client, seat, options); break;
    case 7: rp_client_set_ready(client, false); break;
    case 8: corrupt_state(client); break;
    case 9:
        sim_kill(player);
        sim_restart(world, player);
        break;
    case 10: player->route.cut = true; break;
    case 13: rp_client_add_bots(client, seat); break;
    case 14: rp_client_say(client, "hello"); break;
    case 15: resize_room(client, seat + 1); break;
    case 11:
    case 12: rp_client_start_early(client); break;
    default: rp_client_set_ready(client, true); break;
    }
}

/// A client may lose a server that it cannot reach, but nothing that either side says is wrong.
static void revive_if_failed(sim_world *world, sim_player *player) {
    if (rp_client_phase_of(player->client) != RP_CLIENT_FAILED) return;
    assert_contains(rp_client_problem(player->client), "cannot reach");
    sim_kill(player);
    sim_restart(world, player);
}

static int count_verified_matches(const sim_world *world) {
    const int count = RP_LENGTH(sim_stored_match, &world->archive.matches);
    for (int i = 0; i < count; i++) {
        const sim_stored_match *stored = &RP_ITEMS(sim_stored_match, &world->archive.matches)[i];
        rp_match last = sim_verify(rp_buffer_bytes(&stored->file));
        rp_match_free(&last);
    }
    return count;
}

void sim_random_lobby(uint64_t seed) {
    sim_world *world = sim_create(seed);
    for (int i = 0; i < CROWD; i++) sim_connect(world, sim_ordinary_route);
    for (int action = 0; action < ACTIONS; action++) {
        sim_player *player = world->players[rp_random_below(&world->random, CROWD)];
        revive_if_failed(world, player);
        if (one_in(world, 3)) player->route.cut = false;
        act(world, player);
        if (one_in(world, 200)) {
            assert_int_equal(rp_host_metrics_of(world->host).bad_messages, 0);
            sim_kill_host(world);
            sim_restart_host(world);
        }
        sim_run(world, rp_random_below(&world->random, LONGEST_PAUSE_MS) * RP_MILLISECOND);
    }
    for (int i = 0; i < CROWD; i++) {
        revive_if_failed(world, world->players[i]);
        sim_kill(world->players[i]);
    }
    sim_run(world, 80 * RP_SECOND); // Longer than a link lingers and a seat is then held.

    const rp_host_metrics left = rp_host_metrics_of(world->host);
    assert_int_equal(left.rooms + left.players + left.spectators + left.bad_messages, 0);
    assert_true(count_verified_matches(world) > 0);
    sim_destroy(world);
}
