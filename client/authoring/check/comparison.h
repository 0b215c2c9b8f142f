// Plays the recorded replay with one thing varied that must not matter, and compares the state
// at every tick with the first playback's. What makes them differ is then the likely cause.
#pragma once

#include "check/child.h"

typedef enum rp_variation {
    RP_VARY_NOTHING, ///< The first playback, which writes the history.
    RP_VARY_TIME,    ///< It is just later, and in another process.
    RP_VARY_RAND,
    RP_VARY_ADDRESSES,
    RP_VARY_GARBAGE,
    RP_VARY_WITH_DRAW,
    RP_VARY_WITH_SOUND,
    RP_VARY_WITH_REPORT,
    RP_VARY_WITH_BOT,
    RP_VARY_WITH_ROLLBACK,
    RP_VARY_WITH_OTHER_MATCH,
    RP_VARY_GLOBALS, ///< They are read-only. Last, as the others say more about the harm.
    RP_VARIATION_COUNT,
} rp_variation;

/// An rp_child_task whose argument is an rp_variation.
bool rp_compare_playback(rp_checker *checker, const void *variation, rp_error *failure);
