// All that undo takes back, and the questions that can be asked of it.
#pragma once

#include <reprise/reprise.h>

enum {
    SIDE = 9,
    CELLS = SIDE * SIDE, ///< Numbered row by row.
    NOWHERE = -1,
    LINE_LENGTH = 5,
    INTENTIONS = 3,
    MAX_COLORS = 7, ///< Colours count from 1, and 0 is no ball.
};

RP_STATE_BEGIN
typedef struct piece {
    uint8_t cell, color;
} piece;

/// A turn is played out within one tick. This is what is needed to show it afterwards.
typedef struct turn {
    uint32_t at; ///< How many updates the match had had just after it.
    uint16_t points;
    uint8_t from, to, steps;
    uint8_t cleared;
    uint16_t grown_count;
    piece grown[2 * INTENTIONS]; ///< A second spawn follows one that clears the board bare.
} turn;

typedef struct tally {
    int32_t score, moves, cleared, best_clear;
} tally;

typedef struct position {
    rp_random random;
    tally tally;
    turn last_turn;
    piece intentions[INTENTIONS]; ///< Of colour 0 once the board is full.
    uint8_t balls[CELLS];
    uint8_t color_count;
} position;
RP_STATE_END

/// The four ways that a line can run.
extern const rp_cell line_directions[4];

/// The cell `steps` along `direction` from `cell`, or NOWHERE if that is off the board.
static inline int cell_along(int cell, rp_cell direction, int steps) {
    int x = cell % SIDE + direction.x * steps, y = cell / SIDE + direction.y * steps;
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? y * SIDE + x : NOWHERE;
}

/// Marks each ball that is in a line, and returns how many are.
int find_lines(const uint8_t balls[CELLS], bool in_line[CELLS]);

int points_for(int cleared);
int count_balls(const position *now);

/// The colour of the intention on `cell`, or 0.
int intention_at(const position *now, int cell);

/// As rp_path_find().
int find_route(const position *now, int from, int to, uint16_t route[CELLS]);
