// A seeded generator (SplitMix64) that lives in a game's state, and so rolls back with it.
//
// C leaves open the order in which a call's arguments or a sum's terms are evaluated, and compilers
// differ: draw one number per statement.
#pragma once

#include <stdint.h>

/// Any value is a good seed: `rp_random random = {setup->seed};`
typedef struct rp_random {
    uint64_t state;
} rp_random;

static inline uint64_t rp_random_next(rp_random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/// From `low` to `high`, both included.
static inline int32_t rp_random_between(rp_random *random, int32_t low, int32_t high) {
    uint64_t count = (uint64_t)((int64_t)high - low + 1);
    return (int32_t)(low + (int64_t)(((rp_random_next(random) >> 32) * count) >> 32));
}

/// From 0 to `count` - 1. A count of 0 gives 0.
static inline int32_t rp_random_below(rp_random *random, int32_t count) {
    return rp_random_between(random, 0, count - 1);
}
