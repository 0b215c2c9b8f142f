// The latest mispredictions, kept so that a game's `draw` can ease them in.
#pragma once

#include "core/match.h"
#include "sys/clock.h"

/// Zeroed, it has none.
typedef struct rp_corrections {
    struct {
        void *before, *after;
        rp_time made_at;
    } kept[RP_MAX_CORRECTIONS];
    int next;
} rp_corrections;

/// Call these on either side of a rollback.
void rp_corrections_begin(rp_corrections *corrections, const rp_match *predicted);
void rp_corrections_end(rp_corrections *corrections, const rp_match *predicted, rp_time now);

/// Adds those that have not faded to `view`.
void rp_corrections_show(const rp_corrections *corrections, rp_time now, rp_view *view);

void rp_corrections_free(rp_corrections *corrections);
