// The real host and real clients on a simulated network. One seed decides everything, keys
// included.
#pragma once

#include "core/bot.h"
#include "host/host.h"
#include "online/state.h"
#include "simulator/archive.h"
#include "simulator/network.h"
#include "support/testing.h"

typedef enum sim_style {
    SIM_BUTTONS, ///< Changes a button about 6.5 times a second, as people do.
    SIM_MASHING, ///< Changes one on every other tick.
    SIM_BOT,     ///< The game's own bot. Arena's keeps two sticks moving.
    SIM_STILL,
} sim_style;

typedef struct sim_player {
    // Change these at any time.
    sim_route route;
    sim_style style;
    rp_time frame;            ///< If set, its loop runs only this often; otherwise on each tick.
    double drift;             ///< How much faster its clock runs.
    uint32_t last_press_tick; ///< It keeps still after this tick, if set.

    char name[RP_NAME_SIZE];
    rp_identity identity;
    rp_client *client; ///< NULL while it is killed.
    rp_input inputs[RP_MAX_SEATS];
    rp_bot bots[RP_MAX_SEATS];
    rp_time served_at;
    int64_t stalls;        ///< Turns of its loop spent waiting for the server.
    int64_t unseen_inputs; ///< Ticks whose prediction lacked its own input.
} sim_player;

enum { SIM_MAX_PLAYERS = 1100 };

typedef struct sim_world {
    rp_time now;
    rp_random random;
    sim_network *network;
    sim_archive archive;
    rp_host_config config;
    rp_directory *directory;
    rp_host *host; ///< NULL while it is killed.
    rp_time host_due_at, commit_due_at;
    sim_player *players[SIM_MAX_PLAYERS];
    int player_count;
    rp_buffer log; ///< What the server has warned of, as text.
} sim_world;

sim_world *sim_create(uint64_t seed);
void sim_destroy(sim_world *world);

/// Connects a client with a key of its own, named "p1", "p2", ...
sim_player *sim_connect(sim_world *world, sim_route route);
/// Ends its program without a word, and starts it again with the same key and name.
void sim_kill(sim_player *player);
void sim_restart(sim_world *world, sim_player *player);

/// Ends the server, losing what is not committed, and starts it again from the archive.
void sim_kill_host(sim_world *world);
void sim_restart_host(sim_world *world);

/// A quick join for one ready player. `seconds` sets the game's first option, unless it is 0.
rp_join sim_join(const sim_player *player, const char *game, int seat_count, int seconds);
/// A join to the room with this code, for one player who is not ready.
rp_join sim_join_by_code(const sim_player *player, const char *game, const char *code);

/// Connects `count` players over the same kind of route, and runs until all are playing one match.
void sim_start_match(sim_world *world, const char *game, int count, int seconds, sim_route route);

void sim_run(sim_world *world, rp_time duration);
/// Runs until a player is in `phase`, and returns how long that took. Fails the test at `timeout`.
rp_time sim_run_until(sim_world *world, const sim_player *player, rp_client_phase phase,
                      rp_time timeout);

sim_stored_match *sim_match_of(sim_world *world, const sim_player *player);

/// Fails the test unless the replay is whole and true. Returns its end, for rp_match_free().
rp_match sim_verify(rp_bytes file);

/// Runs the match out. Checks that it verifies, and that each of the first `count` players ends
/// with the server's bytes and state. Returns the server's results, for free().
rp_results *sim_finish_match(sim_world *world, int count, rp_time timeout);

/// cmocka fixtures: a world with seed 1 in `*state`.
int sim_set_up(void **state);
int sim_tear_down(void **state);
#define SIM_TEST(test) cmocka_unit_test_setup_teardown(test, sim_set_up, sim_tear_down)
