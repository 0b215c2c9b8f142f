// What the rules and the picture share. Lengths are in metres.
#pragma once

#include "physics.h"

#include <reprise/reprise.h>

enum { WIDTH = 32, HEIGHT = 20, PIT_RADIUS = 4, TICK_RATE = 60, MAX_SEATS = 4, MAX_CRATES = 150 };
enum { BOOST_TICKS = 20, BOOST_RECHARGE_TICKS = 150 };

typedef struct dozer {
    pose at;
    int32_t score;
    int32_t since_boost, since_score; ///< Ticks.
} dozer;

typedef struct crate {
    pose at;
    float size;
    int32_t worth;
    int32_t age; ///< Ticks.
} crate;

/// Box2D has the truth, on its heap. Each tick copies the poses here, where rp_smooth_float() can
/// blend them and `reprise state` can name them.
typedef struct yard {
    dozer dozers[MAX_SEATS];
    crate crates[MAX_CRATES];
    pose sweeper;
    int32_t seat_count, crate_count, ticks_left;
} yard;

/// Each seat's pit is a corner of the yard.
static const rp_vec2 pits[MAX_SEATS] = {{0, 0}, {WIDTH, HEIGHT}, {WIDTH, 0}, {0, HEIGHT}};

/// A dozer faces along x: its hull, its blade, and the blade's two wings.
static const box dozer_parts[] = {
    {0, 0, 1.8F, 1.5F}, {1.1F, 0, 0.3F, 2.6F}, {1.5F, -1.2F, 0.6F, 0.2F}, {1.5F, 1.2F, 0.6F, 0.2F}};
static const box sweeper_arms[] = {{0, 0, 7, 0.4F}, {0, 0, 0.4F, 7}};

void draw_yard(const void *state, const rp_view *view, rp_scene *scene);
