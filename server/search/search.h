// Reading lists, within the caller's transaction.
#pragma once

#include "search/query.h"
#include "storage/db.h"

/// Completes a page, which may hold live matches, with the ended ones.
void rp_search(rp_db *db, const rp_query *query, rp_page *page);
