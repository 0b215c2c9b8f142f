// A match's results, in a form that outlives the match and can cross threads, and the API's objects
// for a match and a game.
#pragma once

#include "core/match.h"

#include <jansson.h>

typedef struct rp_result {
    rp_player player;
    rp_standing standing;
    int seat;
    int32_t took_over_at; ///< The tick at which a newcomer took the seat, or -1.
    bool left, ranked;    ///< As core/attendance.h decides them.
    bool removed;         ///< By the room's leader or the operator.
} rp_result;

/// One allocation, for free().
typedef struct rp_results {
    uint32_t ticks;
    uint64_t state_hash;
    int32_t score; ///< The highest of any seat.
    int32_t columns[RP_MAX_COLUMNS];
    int32_t derived_at; ///< The tick at which a replay was taken over, or -1.
    int player_count;
    rp_result players[]; ///< Of the seats that have been taken, in order.
} rp_results;

rp_results *rp_results_of(const rp_match *match);

/// The API's game object but for `installed`, for json_decref(). `build` is the hash of its
/// WebAssembly, or NULL.
json_t *rp_game_json(const rp_game *game, const char *build);

/// The fields of the API's match object that a replay decides by itself. `id` is null for a match
/// that no server recorded. The server adds `build`, `source`, `ranked` and `spectators`.
json_t *rp_match_json(const rp_game *game, const rp_header *header, rp_status status,
                      const rp_results *results);
