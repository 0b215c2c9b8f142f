#include "simulator/world.h"

#include "core/descriptor.h"
#include "sys/logger.h"

#include <sodium.h>
#include <string.h>

static const rp_time step = RP_MILLISECOND, longest_rest = 17 * RP_MILLISECOND;
static const rp_time commit_interval = 100 * RP_MILLISECOND;

static rp_random secrets;

static uint32_t seeded_word(void) {
    return (uint32_t)rp_random_next(&secrets);
}

static void seeded_bytes(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)seeded_word();
}

static void keep_warning(void *log, rp_severity severity, const char *message) {
    (void)severity;
    rp_buffer_print(log, "%s\n", message);
}

static rp_trust trust_anyone(const char *server, const uint8_t key[RP_KEY_SIZE], bool accept_new,
                             rp_error *error) {
    (void)server, (void)key, (void)accept_new, (void)error;
    return RP_TRUSTED;
}

sim_world *sim_create(uint64_t seed) {
    static randombytes_implementation seeded = {.random = seeded_word, .buf = seeded_bytes};
    randombytes_set_implementation(&seeded);
    if (sodium_init() < 0) abort();
    secrets.state = ~seed;

    sim_world *world = RP_NEW(sim_world);
    world->now = 1000 * RP_SECOND;
    world->random.state = seed;
    world->network = sim_network_create(&world->now, rp_random_next(&world->random));
    world->archive = sim_archive_open();
    world->config = (rp_host_config){test_library(), world->archive.requests,
                                     world->archive.requests, world->archive.feed};
    rp_buffer_print(&world->log, "%s", "");
    rp_logger_set((rp_logger){.level = RP_WARNING, .sink = keep_warning, .context = &world->log});
    sim_restart_host(world);
    return world;
}

void sim_destroy(sim_world *world) {
    for (int i = 0; i < world->player_count; i++) sim_kill(world->players[i]);
    sim_kill_host(world);
    sim_archive_close(&world->archive);
    sim_network_destroy(world->network);
    for (int i = 0; i < world->player_count; i++) free(world->players[i]);
    rp_buffer_free(&world->log);
    free(world);
}

int sim_set_up(void **state) {
    *state = sim_create(1);
    return 0;
}

int sim_tear_down(void **state) {
    sim_destroy(*state);
    return 0;
}

void sim_kill_host(sim_world *world) {
    if (world->host) rp_host_destroy(world->host);
    rp_directory_destroy(world->directory);
    world->host = NULL;
    world->directory = NULL;
    for (rp_request *lost; (lost = rp_queue_pop(world->archive.requests, 0));)
        rp_request_free(lost);
}

void sim_restart_host(sim_world *world) {
    world->directory = rp_directory_create(1, 1);
    world->host = rp_host_create(&world->config, world->directory, 1,
                                 sim_network_server(world->network), false);
    for (int i = 0; i < RP_LENGTH(sim_stored_room, &world->archive.rooms); i++) {
        const sim_stored_room *room = &RP_ITEMS(sim_stored_room, &world->archive.rooms)[i];
        rp_host_restore_room(world->host, rp_buffer_bytes(&room->bytes));
    }
    for (int i = 0; i < RP_LENGTH(sim_stored_match, &world->archive.matches); i++) {
        const sim_stored_match *match = &RP_ITEMS(sim_stored_match, &world->archive.matches)[i];
        rp_error error;
        if (match->status == RP_STATUS_LIVE &&
            !rp_host_resume(world->host, rp_buffer_bytes(&match->file), match->tick,
                            match->visibility, &error)) {
            fail_msg("%s", error.message);
        }
    }
}

void sim_kill(sim_player *player) {
    if (player->client) rp_client_destroy(player->client);
    player->client = NULL;
    for (int i = 0; i < RP_MAX_SEATS; i++) rp_bot_free(&player->bots[i]);
    memset(player->inputs, 0, sizeof player->inputs);
}

void sim_restart(sim_world *world, sim_player *player) {
    rp_client_config config = {"simulated:1", test_library(), .smooth = true};
    player->client = rp_client_create(&config, sim_network_client(world->network, &player->route),
                                      &player->identity, trust_anyone);
}

sim_player *sim_connect(sim_world *world, sim_route route) {
    sim_player *player = world->players[world->player_count++] = RP_NEW(sim_player);
    uint8_t seed[RP_KEY_SIZE];
    randombytes_buf(seed, sizeof seed);
    player->identity = rp_identity_from_seed(seed);
    player->route = route;
    snprintf(player->name, sizeof player->name, "p%d", world->player_count);
    sim_restart(world, player);
    return player;
}

rp_join sim_join(const sim_player *player, const char *game, int seat_count, int seconds) {
    rp_join join = {.settings.rules = rp_rules_preset(test_game(game), 0),
                    .ready = true,
                    .player_count = 1,
                    .players = {rp_player_preset(test_game(game), player->name, false)}};
    join.settings.rules.seat_count = seat_count;
    if (seconds) join.settings.rules.options[0] = seconds;
    return join;
}

rp_join sim_join_by_code(const sim_player *player, const char *game, const char *code) {
    rp_join join = sim_join(player, game, 1, 0);
    join.kind = RP_JOIN_CODE;
    join.ready = false;
    rp_copy_text(join.code, sizeof join.code, code);
    return join;
}

void sim_start_match(sim_world *world, const char *game, int count, int seconds, sim_route route) {
    const int first = world->player_count;
    for (int i = 0; i < count; i++) {
        sim_player *player = sim_connect(world, route);
        rp_join join = sim_join(player, game, count, seconds);
        rp_client_join(player->client, &join);
    }
    for (int i = 0; i < count; i++) {
        sim_run_until(world, world->players[first + i], RP_CLIENT_PLAYING, 60 * RP_SECOND);
    }
}

static void choose_input(sim_world *world, sim_player *player, int index, int seat) {
    const rp_match *match = rp_client_match(player->client);
    rp_input *input = &player->inputs[index];
    if (player->style == SIM_STILL ||
        (player->last_press_tick && match->tick > player->last_press_tick)) {
        *input = (rp_input){0};
    } else if (player->style == SIM_BOT) {
        *input = rp_bot_play(&player->bots[index], match, seat);
    } else if (player->style == SIM_MASHING ? match->tick % 2
                                            : rp_random_below(&world->random, 600) < 65) {
        int control;
        do {
            control = rp_random_below(&world->random, match->game->controls.count);
        } while (match->game->controls.items[control].kind != RP_BUTTON);
        input->held ^= 1U << control;
    }
}

static void serve(sim_world *world, sim_player *player) {
    rp_client *client = player->client;
    const rp_time now = world->now + (rp_time)((double)world->now * player->drift);
    const rp_time rested = world->now - player->served_at;
    if (!client || (player->frame ? rested < player->frame
                                  : rested < longest_rest && !rp_client_tick_due(client, now))) {
        return;
    }
    player->served_at = world->now;
    rp_client_receive(client, now);
    while (rp_client_tick_due(client, now)) {
        int count;
        const int *seats = rp_client_seats(client, &count);
        for (int i = 0; i < count; i++) choose_input(world, player, i, seats[i]);
        rp_client_advance(client, player->inputs);
        const rp_input *shown = &rp_client_match(client)->inputs[seats[0]];
        player->unseen_inputs += shown->held != player->inputs[0].held;
    }
    player->stalls += rp_client_stats_of(client).stalled;
    rp_client_send(client, now);
}

void sim_run(sim_world *world, rp_time duration) {
    for (const rp_time end = world->now + duration; world->now < end;) {
        world->now += step;
        if (world->host && world->now >= world->host_due_at) {
            world->host_due_at = rp_host_update(world->host, world->now);
        }
        if (world->now >= world->commit_due_at) {
            sim_archive_commit(&world->archive);
            world->commit_due_at = world->now + commit_interval;
        }
        for (int i = 0; i < world->player_count; i++) serve(world, world->players[i]);
    }
}

rp_time sim_run_until(sim_world *world, const sim_player *player, rp_client_phase phase,
                      rp_time timeout) {
    const rp_time start = world->now;
    for (rp_client_phase now; (now = rp_client_phase_of(player->client)) != phase;) {
        if (world->now - start > timeout || now == RP_CLIENT_FAILED) {
            const char *problem = rp_client_problem(player->client);
            fail_msg("%s is in phase %d, not %d: %s", player->name, now, phase,
                     problem ? problem : "no problem given");
        }
        sim_run(world, 5 * step);
    }
    return world->now - start;
}

sim_stored_match *sim_match_of(sim_world *world, const sim_player *player) {
    return sim_archive_find(&world->archive, rp_client_header(player->client)->id);
}

rp_match sim_verify(rp_bytes file) {
    rp_outline outline;
    rp_match last = {0};
    rp_error error;
    if (!rp_replay_outline(file, &outline, &error) || !rp_replay_require_end(&outline, &error) ||
        !rp_replay_run(file, &outline, test_game(outline.header.rules.game), &last, &error)) {
        fail_msg("the server's replay: %s", error.message);
        abort();
    }
    return last;
}

rp_results *sim_finish_match(sim_world *world, int count, rp_time timeout) {
    for (int i = 0; i < count; i++) {
        sim_run_until(world, world->players[i], RP_CLIENT_FINISHED, timeout);
    }
    const rp_bytes file = rp_buffer_bytes(&sim_match_of(world, world->players[0])->file);
    rp_match last = sim_verify(file);
    for (int i = 0; i < count; i++) {
        const rp_client *client = world->players[i]->client;
        int generation;
        rp_bytes theirs = rp_client_replay(client, &generation);
        assert_int_equal(theirs.size, file.size);
        assert_memory_equal(theirs.data, file.data, file.size);
        assert_int_equal(rp_match_hash(rp_client_match(client)), rp_match_hash(&last));
    }
    rp_results *results = rp_results_of(&last);
    rp_match_free(&last);
    return results;
}
