// Plays the notebook's replay with one thing disturbed that must not matter, and compares the state
// at every tick with the first playback's. What makes them differ is then the likely cause.
#pragma once

#include "check/lab.h"

typedef enum rp_disturbance {
    RP_DISTURB_NOTHING, ///< The first playback, which writes the history.
    RP_DISTURB_TIME,    ///< It is just later, and in another process.
    RP_DISTURB_RAND,
    RP_DISTURB_ADDRESSES,
    RP_DISTURB_GARBAGE,
    RP_DISTURB_BY_DRAW,
    RP_DISTURB_BY_SOUND,
    RP_DISTURB_BY_REPORT,
    RP_DISTURB_BY_BOT,
    RP_DISTURB_BY_ROLLBACK,
    RP_DISTURB_BY_NEIGHBOUR,
    RP_DISTURB_GLOBALS, ///< They are read-only. Last, as the others say more about the harm.
    RP_DISTURBANCE_COUNT,
} rp_disturbance;

/// An rp_experiment whose plan is an rp_disturbance.
bool rp_trial_run(rp_lab *lab, const void *disturbance, rp_error *finding);
