// One player's board, and the machine that plays its turns.
#pragma once

#include "kit/machine.h"
#include "kit/undo.h"
#include "position.h"

/// A board rests in IDLE, AIMING or FULL. Inputs enter at CHOOSE and TAKE_BACK.
typedef enum turn_state {
    IDLE,
    AIMING,
    FULL,
    CHOOSE,
    TAKE_BACK,
    MOVE,
    SPAWN,
    INTEND,
} turn_state;

typedef enum cell_kind {
    CELL_EMPTY,
    CELL_BALL,
    CELL_SELECTED,
    CELL_INTENTION,
    CELL_TRACE
} cell_kind;

RP_STATE_BEGIN
typedef struct cursor {
    int32_t cell;
    int32_t shown;      ///< False until a direction is pressed, and when the pointer leaves.
    int32_t pointer;    ///< The control's last value: only a change moves the cursor.
    int32_t held_ticks; ///< For repeating a direction.
} cursor;

/// How many updates the match has had, and had had when each of these last happened (0 for never).
typedef struct moments {
    uint32_t now, selected, refused, undone;
} moments;

typedef struct board {
    position position;
    rp_undo history;
    rp_machine machine;
    int32_t selected; ///< A cell, or NOWHERE.
    // Undo leaves the rest as it is.
    cursor cursor;
    moments clock;
    int64_t undos;
} board;
RP_STATE_END

/// Deals three balls and three intentions to a zeroed board.
void board_deal(board *self, uint64_t seed, int color_count);

/// Selects the ball under the cursor, or sends the selected one there.
void board_choose(board *self);
void board_take_back(board *self);

static inline bool board_is_full(const board *self) {
    return self->machine.state == FULL;
}

/// The route from the selected ball to the cursor, as rp_path_find() gives it.
int board_trace(const board *self, uint16_t route[CELLS]);

void board_describe(const board *self, cell_kind kinds[CELLS]);
