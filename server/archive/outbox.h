// The webhooks that are yet to be delivered. Each is stored by the commit that makes its news
// public, so none is early, and none is lost in a crash.
#pragma once

#include "archive/archive.h"
#include "archive/live.h"

typedef struct rp_webhook {
    char match[RP_MATCH_ID_SIZE];
    bool ended; ///< Or else the match started.
    rp_buffer body;
    int status; ///< Of the receiver's answer, or 0 if there was none.
} rp_webhook;

static inline bool rp_webhook_is_delivered(const rp_webhook *webhook) {
    return webhook->status / 100 == 2;
}

/// Has the archive store webhooks from now on. Call it before the archive starts.
void rp_outbox_enable(rp_archive *archive);

/// Within the writer's transaction: notes that a match has started if it is new, and that it has
/// ended if it `is_over`.
void rp_outbox_add(rp_db *db, rp_live *live, const rp_live_match *match, bool is_over);

/// Appends an rp_webhook for all that waits of up to `count` matches, of which something is due.
/// Free their bodies either way.
bool rp_outbox_take_due(rp_archive *archive, int count, rp_buffer *webhooks, rp_error *error);

/// Removes those that were delivered, and sets the time of the others' next attempt.
bool rp_outbox_settle(rp_archive *archive, const rp_buffer *webhooks, rp_error *error);

/// How many wait.
int64_t rp_outbox_size(rp_archive *archive);
