// The bot's way through a level, found over its tiles. Nothing in a map is there just for the bot.
#pragma once

#include "caverns.h"

enum { MAX_ROUTE = 96, MAX_BANS = 8, MAX_LEVEL_CELLS = 4096 };

enum { STEP, LEAP, CLIMB, SINK };

/// A cell to stand or hang in, and how to get there from the one before.
typedef struct waypoint {
    uint8_t column, row;
    uint8_t move;
} waypoint;

/// A leap that looked possible on the map, but not when it was tried.
typedef struct ban {
    waypoint from, to;
} ban;

typedef struct route {
    int length; ///< Counting the start. One that is too long to hold stops short.
    int goal;   ///< The fixture that it leads to, or -1 if it stops short.
    waypoint points[MAX_ROUTE];
} route;

static inline bool same_place(waypoint a, waypoint b) {
    return a.column == b.column && a.row == b.row;
}

/// Finds the quickest way to the nearest of the fixtures that have a bit in `goals`.
bool find_route(const rp_stage *stage, waypoint start, uint64_t goals, const ban bans[MAX_BANS],
                route *found);
