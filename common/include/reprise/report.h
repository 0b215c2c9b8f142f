// What a game says about how a match stands.
#pragma once

#include "capacity.h"

#include <stdint.h>

typedef enum rp_unit {
    RP_UNIT_COUNT, ///< Shown as it is.
    RP_UNIT_TICKS, ///< Shown as a time.
} rp_unit;

/// A figure of the whole match, shown in the replay table.
typedef struct rp_column {
    const char *name;
    const char *title;
    rp_unit unit;
    const void *reserved[2];
} rp_column;

/// A moment worth jumping to, shown on the scrub bar.
typedef struct rp_mark {
    uint32_t tick;
    int16_t seat;  ///< -1 for nobody's.
    uint16_t kind; ///< An index into the descriptor's `mark_titles`.
} rp_mark;

enum { RP_RECENT_MARKS = 16 };

/// The latest marks, to keep in the state. Viewers collect them as the match plays, several times a
/// second, so a match can have any number.
typedef struct rp_marks {
    uint64_t count; ///< Ever added.
    rp_mark recent[RP_RECENT_MARKS];
} rp_marks;

static inline void rp_add_mark(rp_marks *marks, uint32_t tick, int seat, int kind) {
    rp_mark mark = {tick, (int16_t)seat, (uint16_t)kind};
    marks->recent[marks->count++ % RP_RECENT_MARKS] = mark;
}

typedef struct rp_standing {
    int32_t score;
    int32_t place; ///< From 1. Left at 0, it follows the scores, highest first.
    int32_t team;
} rp_standing;

/// What has become of a seat. It shapes what its player is told and offered, and no stored result.
typedef enum rp_seat_outcome {
    RP_PLAYING,
    RP_OUT,  ///< It has nothing left to play, and its place says how it did.
    RP_LOST, ///< It is out, short of the game's goal.
    RP_WON,  ///< It has reached the game's goal, such as a level's exit.
} rp_seat_outcome;

/// Arrives zeroed.
typedef struct rp_report {
    rp_standing seats[RP_MAX_SEATS];
    int32_t columns[RP_MAX_COLUMNS];
    rp_marks marks;
    uint8_t outcomes[RP_MAX_SEATS]; ///< Each an rp_seat_outcome.
    uint64_t reserved[16];
} rp_report;
