// The most that a game may declare. Those that size an array in a struct never change.
#pragma once

enum {
    RP_MAX_SEATS = 128,
    RP_MAX_CONTROLS = 32,
    RP_MAX_MATCH_OPTIONS = 16,
    RP_MAX_SEAT_OPTIONS = 4,
    RP_MAX_COLUMNS = 8,
    RP_MAX_TICK_RATE = 240,
    RP_MAX_STATE_SIZE = 1 << 20,
    RP_MAX_CONTROL_VALUE = 16383, ///< Bounds an axis either way, and each side of a pointer's grid.
    RP_IDENTIFIER_SIZE = 32,      ///< A name in a descriptor, with its NUL: `[a-z][a-z0-9_-]*`.
};
