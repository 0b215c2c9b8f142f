#pragma once

#include <reprise/reprise.h>

/// What to do until the next landing or chain. Times are ticks from now.
typedef struct plan {
    int32_t steer, turn_in, then_steer;
    int32_t jump_in; ///< The earliest to jump off a platform.
    bool chain;
} plan;

/// The limits of a hand on a keyboard.
typedef struct hands {
    int32_t steer;
    int32_t steer_rest, jump_rest; ///< Ticks before each can act again.
} hands;

typedef struct bot_memory {
    rp_random random;
    int32_t stamina; ///< Ticks until it is at its most careless.
    int32_t daring;  ///< The percentage of its plans that look for a chain.
    plan plan;
    hands hands;
    int32_t rethink_in;
    int32_t lapse; ///< Ticks for which it has stopped paying attention.
    uint32_t last_event;
} bot_memory;

void heights_bot(const void *state, int seat, void *memory, rp_input *input);
