// What the files of this folder share.
#pragma once

#include "archive/internal.h"
#include "ratings/ladder.h"
#include "ratings/ratings.h"

struct rp_ratings {
    rp_archive *archive;
    rp_thread thread;
    atomic_bool ready, stopping;

    pthread_rwlock_t lock;
    rp_map ladders;
    _Atomic int64_t last_outcome; ///< The number of the last that the ladders have.
};

/// Brings the ladders up to date with what a transaction sees. Call it without the lock.
void rp_ratings_catch_up(rp_ratings *ratings, rp_db *db);

/// Without a change.
rp_rating rp_rating_of(const rp_ladder_player *player);

/// A skill as a whole number, as it is shown.
int32_t rp_rounded_rating(rp_skill skill);
