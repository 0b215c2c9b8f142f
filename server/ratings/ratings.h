// Players' ratings: worked out from the archive's outcomes on a thread of their own, and kept in
// memory. Safe from any thread.
#pragma once

#include "archive/read.h"
#include "model/rating.h"

typedef struct rp_ratings rp_ratings;

/// Returns at once if there is much to work out. The ratings are then not ready for some seconds.
rp_ratings *rp_ratings_start(rp_archive *archive);

/// Safe on NULL.
void rp_ratings_stop(rp_ratings *ratings);

rp_rating_source rp_ratings_source(rp_ratings *ratings);

bool rp_ratings_are_ready(const rp_ratings *ratings);

// The ratings must be ready for these, which take in all that the archive has committed. Call
// json_decref() on what they give either way.

/// A page of /api/ratings, as rp_archive_leaderboard() gives one. The game's version does not
/// count.
rp_lookup rp_ratings_page(rp_ratings *ratings, const rp_board_query *query, json_t **entries,
                          rp_board_cursor *next, rp_error *error);

/// The `ratings` of /api/players/NAME.
rp_lookup rp_ratings_of_player(rp_ratings *ratings, rp_player_id id, json_t **list,
                               rp_error *error);

/// The object of /api/ratings/NAME.
rp_lookup rp_ratings_history(rp_ratings *ratings, const char *game, const char *mode,
                             const char *name, json_t **rating, rp_error *error);
