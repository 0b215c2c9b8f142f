// Re-running a replay within a time limit: a few bytes can hold hours of a heavy game.
#pragma once

#include "core/replay.h"
#include "format/results.h"
#include "sys/clock.h"

#include <stdatomic.h>

typedef struct rp_rerun_limit {
    rp_time deadline;             ///< By rp_now(); 0 for none.
    const atomic_bool *cancelled; ///< Or NULL.
    bool reached;                 ///< Set if it stopped a run.
} rp_rerun_limit;

/// The results that `game` gives for an outlined replay, for free(). NULL if it does not bear the
/// replay out, or the limit is reached.
rp_results *rp_rerun(rp_bytes file, const rp_outline *outline, const rp_game *game,
                     rp_rerun_limit *limit, rp_error *error);
