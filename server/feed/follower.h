// Sending a growing log to someone who follows it. An update is all the bytes up to the log's end
// as it was when the update began, in as many pieces as that takes; its tick holds after the last.
// For each piece, read up to rp_follower_limit() bytes from `offset`, then rp_follower_advance().
#pragma once

#include "feed/feed.h"

#include <assert.h>

/// Set `offset`, and zero the rest.
typedef struct rp_follower {
    size_t offset;           ///< Of the next byte to send.
    rp_feed_progress update; ///< Where the current or last update ends.
} rp_follower;

static inline bool rp_follower_is_mid_update(const rp_follower *follower) {
    return follower->offset < follower->update.size;
}

/// Whether it has been sent the whole of a log that has ended.
static inline bool rp_follower_is_done(const rp_follower *follower) {
    return follower->update.ended && !rp_follower_is_mid_update(follower);
}

static inline size_t rp_follower_limit(const rp_follower *follower, size_t max_size) {
    size_t left = follower->update.size - follower->offset;
    return rp_follower_is_mid_update(follower) && left < max_size ? left : max_size;
}

/// Takes the size and progress of a read. Returns whether there is news: bytes, a tick or the end.
static inline bool rp_follower_advance(rp_follower *follower, size_t size, rp_feed_progress read) {
    assert(rp_follower_limit(follower, size) == size);
    const rp_feed_progress last = follower->update;
    if (!rp_follower_is_mid_update(follower)) follower->update = read;
    follower->offset += size;
    return size || follower->update.tick != last.tick || follower->update.ended != last.ended;
}
