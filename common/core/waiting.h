// Why a live match's picture stands still, in words for the window and the pages.
#pragma once

#include "core/playhead.h"

/// What the server said when watching began.
typedef struct rp_waiting {
    int delay_seconds;
    uint32_t tick; ///< How far the match then went.
    /// When it got there or, if that is still to come, when its first play will be shown. On the
    /// playhead's clock.
    double moves_at;
} rp_waiting;

/// Both are empty unless the viewer is waiting.
typedef struct rp_waiting_notice {
    char title[32], text[64];
} rp_waiting_notice;

rp_waiting_notice rp_waiting_notice_of(const rp_waiting *waiting, const rp_playhead *head,
                                       double now);
