// The matches that a game is checked with.
#pragma once

#include "check/lab.h"

typedef struct rp_specimen {
    rp_rules rules;
    /// Otherwise the game's bot plays. Random players also pick random options, and come and go.
    bool random_players;
    uint32_t max_ticks;
} rp_specimen;

/// An rp_experiment that plays an rp_specimen and leaves its replay in the notebook.
bool rp_specimen_record(rp_lab *lab, const void *specimen, rp_error *finding);
