// Lines: move balls into rows of five before the board fills.
#pragma once

#include "board.h"

enum { POINTER, SELECT, UNDO, LEFT, RIGHT, UP, DOWN };
enum { CLASSIC, HARD, DUEL };
enum { SECONDS };
enum { MOVES, CLEARED, BEST_CLEAR, UNDOS };
enum { MARK_BIG_CLEAR, MARK_MILESTONE, MARK_FULL };

enum {
    TICK_RATE = 60,
    MAX_BOARDS = 2,
    MILESTONE_POINTS = 100,
    GROW_TICKS = 10,
    VANISH_TICKS = 24,
    FAREWELL_TICKS = 100, ///< The last turn and the result are shown before the match ends.
};

RP_STATE_BEGIN
typedef struct lines {
    board boards[MAX_BOARDS];
    rp_marks marks;
    uint32_t ticks;
    uint32_t time_limit; ///< In ticks; 0 for none.
    uint32_t decided_at; ///< `ticks` when play stopped, or 0.
    int32_t board_count;
} lines;
RP_STATE_END

/// From 1. A higher score wins, then fewer moves, then fewer undos.
int place_of(const lines *world, int seat);

// A turn is shown in stages: the ball rolls, new ones grow, and lines vanish. These count from its
// start.

static inline int grow_delay(const turn *shown) {
    return shown->steps ? (int)rp_min(4 + 2 * shown->steps, 24) : 0;
}

static inline int vanish_delay(const turn *shown) {
    return grow_delay(shown) + (shown->grown_count ? GROW_TICKS : 0);
}

void lines_draw(const void *state, const rp_view *view, rp_scene *scene);
void lines_sound(const void *state, const rp_view *view, rp_sounds *wanted);
