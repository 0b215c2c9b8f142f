// How a host learns players' ratings.
#pragma once

#include "model/player_id.h"
#include "net/room.h"

enum { RP_FIRST_RATING = 1000 }; ///< Of a player who has yet to play a match that counts.

/// A granted claim's reply has one of these for each name.
typedef struct rp_claimed_name {
    char name[RP_NAME_SIZE];
    rp_player_id id;
} rp_claimed_name;

typedef struct rp_rating_source {
    /// A player's rating in the game and mode of `rules`. It has a change if `match_id` was their
    /// last match there. Never waits: while ratings are being worked out it returns false, and
    /// leaves `rating` as it is.
    bool (*look_up)(void *context, const rp_rules *rules, rp_player_id player, const char *match_id,
                    rp_rating *rating);
    void *context; ///< NULL if there are no ratings.
} rp_rating_source;
