// Reading lists and leaderboards, within the caller's transaction.
#pragma once

#include "search/query.h"
#include "storage/db.h"

/// Completes a page, which may hold live matches, with the ended ones.
void rp_search(rp_db *db, const rp_query *query, rp_page *page);

/// A JSON array of each player's best, for json_decref(). Banned names are left out.
json_t *rp_search_leaderboard(rp_db *db, const rp_game_version *game_version, const char *mode,
                              int limit);
