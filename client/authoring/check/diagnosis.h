// The determinism test.
#pragma once

#include "check/test_match.h"

typedef struct rp_diagnosis {
    rp_error failure;  ///< The first tick and field.
    const char *cause; ///< What is likely to blame and what to do about it, or NULL.
    uint32_t ticks;    ///< How many were compared.
} rp_diagnosis;

/// Records a match, and plays it again in every variation. Returns whether all agreed.
/// `wait_for_clock` lets a second go by, without which a coarse clock is noticed only by luck.
bool rp_diagnose(rp_checker *checker, const rp_test_match *plan, bool wait_for_clock,
                 rp_diagnosis *diagnosis);
