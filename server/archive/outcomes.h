// The table of outcomes, from which ratings are worked out.
//
// An outcome is decided once, by the node that ran the match, and is replicated apart from it. So a
// host, or a node that joins after a prune, has them all without the matches.
#pragma once

#include "archive/internal.h"

/// Gives outcomes to some of the matches that were stored before there were ratings, in one short
/// transaction. Call it until it is `done`.
bool rp_archive_add_old_outcomes(rp_archive *archive, bool *done, rp_error *error);

// Within the caller's transaction:

/// Stores the outcome of an ended match, if it counts.
void rp_outcomes_add(rp_db *db, const json_t *object, const rp_game_version *game_version);

/// Makes a match count for no rating, even if its outcome has yet to come.
void rp_outcomes_void(rp_db *db, const char *id);

/// Has a cluster told of the outcomes that are numbered above `after`, some hundreds to an item.
void rp_outcomes_share(rp_db *db, int64_t after);

/// The `about` of the item with this name, for json_decref().
json_t *rp_outcomes_read_item(rp_db *db, const char *name);
void rp_outcomes_take_item(rp_db *db, const json_t *about);
