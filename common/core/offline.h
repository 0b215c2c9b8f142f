// A match on one machine, in the window or in a page: people, and bots in the other seats.
#pragma once

#include "core/bot.h"
#include "core/latch.h"
#include "core/recording.h"
#include "core/timeline.h"

enum { RP_MAX_PEOPLE = 8 }; ///< At one machine.

/// Zero it, and then start, resume or rerun its `recording`, or take over a replay.
typedef struct rp_offline {
    rp_recording recording;
    bool solo; ///< One person has seat 0, whoever the recording says is a bot.
    rp_latch latches[RP_MAX_PEOPLE]; ///< Each person's input, in the order of their seats.
    rp_bot bots[RP_MAX_SEATS];
    void *previous; ///< The state one tick earlier; NULL before the first step.

    /// After a takeover in which the other seats do as they did: the rest of that replay's log.
    struct {
        bool followed;
        rp_buffer log;
        rp_log_cursor cursor;
        uint32_t length; ///< After this tick they let go of their controls.
    } original;
} rp_offline;

typedef struct rp_takeover {
    uint32_t tick;
    int seat;
    bool bots;        ///< The game's bot plays the other seats, in place of their recorded inputs.
    const char *name; ///< The person's.
    uint64_t started_at; ///< Now, in seconds since 1970.
} rp_takeover;

/// Replaces the match by one that goes on from a tick of `timeline`, with the first person in one
/// seat. Its replay is a derived one. To try again, call it again. It leaves the timeline at that
/// tick and keeps no pointer to it. A failure leaves `offline` as it was.
bool rp_offline_take_over(rp_offline *offline, rp_timeline *timeline, const rp_takeover *takeover,
                          rp_error *error);

/// Plays one tick. Returns whether the match goes on.
bool rp_offline_step(rp_offline *offline);

/// A player's view, which follows a person who plays alone and otherwise everyone.
rp_view rp_offline_view(const rp_offline *offline, const char *names[RP_MAX_SEATS]);

/// Leaves it zeroed.
void rp_offline_free(rp_offline *offline);
