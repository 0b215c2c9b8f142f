#include "archive/rerun.h"

enum { TICKS_BETWEEN_CHECKS = 64 };

// A game's `update` takes no context, so the one that stands in for it finds its own here.
static _Thread_local const rp_game *real_game;
static _Thread_local rp_rerun_limit *current_limit;

static bool update_within_limit(void *state, const rp_input *inputs, uint32_t tick) {
    rp_rerun_limit *limit = current_limit;
    if (tick % TICKS_BETWEEN_CHECKS == 0) {
        limit->reached = (limit->deadline && rp_now() > limit->deadline) ||
                         (limit->cancelled && *limit->cancelled);
    }
    return !limit->reached && real_game->update(state, inputs, tick);
}

rp_results *rp_rerun(rp_bytes file, const rp_outline *outline, const rp_game *game,
                     rp_rerun_limit *limit, rp_error *error) {
    rp_game limited = *game;
    limited.update = update_within_limit;
    real_game = game;
    current_limit = limit;
    rp_match match;
    bool borne_out = rp_replay_run(file, outline, &limited, &match, error);
    if (limit->reached) rp_error_set(error, "it takes too long to re-run");
    rp_results *results = borne_out && !limit->reached ? rp_results_of(&match) : NULL;
    rp_match_free(&match);
    current_limit = NULL;
    return results;
}
