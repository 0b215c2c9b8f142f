// Measurements that the tests hold to a bound and the benchmark prints.
#pragma once

#include "simulator/world.h"

/// 100 ms round trip, 10 ms jitter, 2% loss.
extern const sim_route sim_ordinary_route;
/// 300 ms round trip, 20% loss, duplicates and reordering.
extern const sim_route sim_terrible_route;

typedef struct sim_traffic {
    double bytes_up, bytes_down, datagrams; ///< A second, for the player with the most.
    double on_time;                         ///< The share of all presses.
    int64_t presses_sent, presses_played, desyncs, unseen_inputs;
} sim_traffic;

/// Plays a whole match of Arena, all in one style over one kind of route.
sim_traffic sim_measure(sim_world *world, int players, int seconds, sim_style style,
                        sim_route route);

/// Plays a match in which the seed picks the players, their routes and their mishaps,
/// and checks all that must hold on any network.
void sim_random_match(uint64_t seed);

/// Has a few clients join, leave, kick, watch and crash at random. Checks that neither side ever
/// finds the other at fault, that every match verifies, and that the host is left with nothing.
void sim_random_lobby(uint64_t seed);
