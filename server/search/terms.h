// The inverted index that lists are read from. A term is one value of a facet, such as a player's
// name, and its listings are the matches that have it, kept in each order that a list can have.
// The database calls a term a shelf.
#pragma once

#include "model/object.h"
#include "storage/db.h"

/// What a term is about, and so what its label is. The database holds these numbers.
typedef enum rp_facet {
    RP_FACET_ALL = 0,    ///< 0
    RP_FACET_KIND = 1,   ///< As in rp_search_fields.
    RP_FACET_ERA = 2,    ///< rp_era_of() their start.
    RP_FACET_BAND = 3,   ///< rp_band_of() their score.
    RP_FACET_PLAYER = 4, ///< A folded name.
} rp_facet;

/// Stretches of twelve days.
int64_t rp_era_of(int64_t started_at);

/// A score with all but its top five bits cleared.
int64_t rp_band_of(int64_t score);

void rp_terms_add(rp_db *db, int64_t key, const rp_search_fields *fields);
void rp_terms_remove(rp_db *db, int64_t key, const rp_search_fields *fields);
