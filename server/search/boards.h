// Reading leaderboards and players' standings, within the caller's transaction.
//
// A board has each player's best, banned players aside. It goes by cost, then by the match's key,
// and then by the name that was played under, so no two share a place.
#pragma once

#include "model/game_version.h"
#include "storage/players.h"

/// SQL for the name that a board shows for a row of `players`, given the one that was played under.
/// A released player's result must not pass for that of the name's new owner.
#define RP_BOARD_NAME(played)                                                            \
    "iif(renamed, players.name, " played ") ||"                                          \
    " iif((SELECT min(id != players.id) FROM holders WHERE folded = players.folded), ' " \
    "(former)', '')"

/// An entry, as a place in the order that stays good when the board changes.
typedef struct rp_board_cursor {
    int64_t cost, match; ///< The match is 0 for none.
    rp_player_id player;
} rp_board_cursor;

typedef struct rp_board_query {
    const rp_game_version *game_version;
    const char *mode;
    int limit;
    rp_board_cursor from;
    const char *around; ///< The name of a player who is to be in the middle; or NULL.
} rp_board_query;

/// A JSON array of entries, for json_decref(), and the first of the next page. NULL if `around` is
/// not on the board.
json_t *rp_board_page(rp_db *db, const rp_board_query *query, rp_board_cursor *next);

/// The object of /api/players/NAME, for json_decref(). NULL if no player has the name.
json_t *rp_player_standings(rp_db *db, const rp_catalog *catalog, const char *name);
