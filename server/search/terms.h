// The inverted index that lists are read from. A term is one value of a facet, such as a player,
// and its listings are the matches that have it, kept in each order that a list can have.
// The database calls a term a shelf.
#pragma once

#include "model/object.h"
#include "storage/players.h"

/// What a term is about, and so what its label is. The database holds these numbers.
typedef enum rp_facet {
    RP_FACET_ALL = 0,    ///< 0
    RP_FACET_KIND = 1,   ///< As in rp_search_fields.
    RP_FACET_ERA = 2,    ///< rp_era_of() their start.
    RP_FACET_BAND = 3,   ///< rp_band_of() their score.
    RP_FACET_PLAYER = 4, ///< rp_seat_owner() a seat.
} rp_facet;

/// Stretches of twelve days.
int64_t rp_era_of(int64_t started_at);

/// A score with all but its top five bits cleared.
int64_t rp_band_of(int64_t score);

/// A seat, as a search sees it.
typedef struct rp_searched_seat {
    rp_player_id owner;
    char name[RP_NAME_SIZE]; ///< As played.
    bool won;
} rp_searched_seat;

/// An rp_searched_seat for each of an object's players.
rp_buffer rp_searched_seats_of(const json_t *object);

/// The search form of the name that is shown for a seat, for free().
char *rp_searched_name(rp_db *db, const rp_searched_seat *seat);

void rp_terms_add(rp_db *db, int64_t key, const json_t *object);
void rp_terms_remove(rp_db *db, int64_t key, const json_t *object);

/// Brings the names of one match up to date, after a player's has changed. Returns false once no
/// more is left to do.
bool rp_terms_refresh_next(rp_db *db);
