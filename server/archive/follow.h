// Following a player, a room or an event from match to match. Safe from any thread.
#pragma once

#include "archive/read.h"

/// With nothing set, it is the most watched match.
typedef struct rp_followed {
    char player[RP_FOLDED_NAME_SIZE]; ///< As in rp_query.
    rp_event_key event;
    char room[RP_TYPED_CODE_SIZE];
    char match[RP_TYPED_CODE_SIZE];    ///< This one, and no later one.
    char cast_room[RP_ROOM_CODE_SIZE]; ///< The room whose delay the follower may skip.
} rp_followed;

/// Gives the answer of /api/watch. Call json_decref() on it either way.
rp_lookup rp_archive_follow(rp_archive *archive, const rp_followed *followed, json_t **answer,
                            rp_error *error);
