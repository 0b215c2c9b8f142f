// The matches that a game is checked with.
#pragma once

#include "check/child.h"

typedef struct rp_test_match {
    rp_rules rules;
    /// Otherwise the game's bot plays. Random players also pick random options, and come and go.
    bool random_players;
    uint32_t max_ticks;
} rp_test_match;

/// An rp_child_task that plays an rp_test_match and leaves its replay in shared memory.
bool rp_test_match_record(rp_checker *checker, const void *argument, rp_error *failure);
