// Every state of a playback, kept in shared memory as the blocks that each tick changed.
#pragma once

#include "check/child.h"

/// Past this offset there may be no room for another state.
enum { RP_HISTORY_LIMIT = RP_SHARED_CAPACITY - 2 * RP_MAX_STATE_SIZE };

/// Zero all but the first two fields to begin.
typedef struct rp_history {
    rp_shared_memory *shared;
    uint32_t state_size;
    size_t offset;
    uint8_t *state; ///< The latest that was written or read. For free().
} rp_history;

/// Returns false, and writes nothing, once it is past its limit.
bool rp_history_write(rp_history *history, const uint8_t *state);

/// Moves to the next state. Returns false at the end.
bool rp_history_read(rp_history *history);
