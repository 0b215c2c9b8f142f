// The level table, and what each level does that the others do not.
#include "assets.h"
#include "caverns.h"

enum { HOLLOW, SHAFT, FORGE };

static void unlock_with_both(cavern *world) {
    if (++world->level_state == 2) open_gates(world, GATES);
}

static void stoke_vents(cavern *world) {
    world->vent_period -= 20;
}

const level_design levels[LEVEL_COUNT] = {
    [HOLLOW] = {&hollow_level, &moss_png},
    [SHAFT] = {&shaft_level, &crystal_png, unlock_with_both},
    [FORGE] = {&forge_level, &ember_png, stoke_vents},
};

const rp_mode modes[LEVEL_COUNT] = {
    [HOLLOW] = {"hollow", "Mossy Hollow", "time", .lowest_wins = true, .next = "shaft"},
    [SHAFT] = {"shaft", "Crystal Shaft", "time", .lowest_wins = true, .next = "forge"},
    [FORGE] = {"forge", "Ember Forge", "time", .lowest_wins = true},
};
