// A match on one machine, in the window or in a page: people, and bots in the other seats.
#pragma once

#include "core/bot.h"
#include "core/latch.h"
#include "core/recording.h"

enum { RP_MAX_PEOPLE = 8 }; ///< At one machine.

/// Zero it, and then start, resume or rerun its `recording`.
typedef struct rp_offline {
    rp_recording recording;
    bool solo; ///< One person has seat 0, whoever the recording says is a bot.
    rp_latch latches[RP_MAX_PEOPLE]; ///< Each person's input, in the order of their seats.
    rp_bot bots[RP_MAX_SEATS];
    void *previous; ///< The state one tick earlier; NULL before the first step.
} rp_offline;

/// Plays one tick. Returns whether the match goes on.
bool rp_offline_step(rp_offline *offline);

/// A player's view, which follows a person who plays alone and otherwise everyone.
rp_view rp_offline_view(const rp_offline *offline, const char *names[RP_MAX_SEATS]);

/// Leaves it zeroed.
void rp_offline_free(rp_offline *offline);
