#pragma once

#include <reprise/reprise.h>

typedef struct bot_memory {
    rp_random random;
    rp_cell hand;
    int32_t from, to;
    int32_t planned_move; ///< Which of the board's moves, from 1, `from` and `to` are for.
    int32_t pause, click; ///< Ticks left of each.
} bot_memory;

void lines_bot(const void *state, int seat, void *memory, rp_input *input);
