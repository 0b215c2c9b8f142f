// The tower is a function of its seed, so it is endless and takes no room in the state.
// Heights grow upward from the ground, at 0.
#pragma once

#include <reprise/reprise.h>

enum {
    TOWER_WIDTH = 1000,
    FLOOR_HEIGHT = 150,
    SECTION_FLOORS = 10, ///< A section is a wide landing and the floors above it.
    LEDGE_FLOORS = 5,    ///< From one high ledge to the next.
    PLATFORM_THICKNESS = 24,
    BLOCK_THICKNESS = 120,
};

typedef enum platform_kind { NO_PLATFORM, PLAIN_PLATFORM, BOOST_BLOCK, HIGH_LEDGE } platform_kind;

/// Its top is level with its floor.
typedef struct platform {
    platform_kind kind;
    int32_t left, right;
} platform;

/// A floor has at most one platform.
platform tower_platform(uint64_t tower, int32_t floor);

static inline int32_t platform_thickness(platform slab) {
    return slab.kind == BOOST_BLOCK ? BLOCK_THICKNESS : PLATFORM_THICKNESS;
}

static inline rp_fixed floor_top(int32_t floor) {
    return RP_FIXED(FLOOR_HEIGHT) * floor;
}

/// The highest floor that is not above `height`; -1 for anywhere below the ground.
static inline int32_t floor_under(rp_fixed height) {
    return height < 0 ? -1 : (int32_t)(height / RP_FIXED(FLOOR_HEIGHT));
}
