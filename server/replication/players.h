// Players as items, and what a cluster needs to give each name one owner. Safe from any thread.
#pragma once

#include "replication/replication.h"
#include "storage/subjects.h"

/// The `about` of a player's item, for json_decref().
json_t *rp_player_to_json(const rp_player_record *player);

/// Makes a zeroed item of such an object, which it takes over, or of a name as 1.0 published it.
/// The kind stays "" if it is neither.
void rp_player_item(json_t *about, rp_item *item);

/// Stores an item's player, unless the one here is newer.
void rp_player_take(rp_db *db, const json_t *about, rp_buffer *notices);

/// `*found` says whether there is such a player.
bool rp_replication_player(rp_archive *archive, rp_player_id id, rp_player_record *player,
                           bool *found, rp_error *error);

/// Before the archive starts: claims on names that are nobody's here, and requests to rename, go to
/// `cluster_claims`, which must answer each.
void rp_replication_refer_claims(rp_archive *archive, rp_queue *cluster_claims);

/// Grants a claim whose names are all its key's. If not, the refusal says why, or is "" if some are
/// free.
void rp_replication_check_claim(rp_archive *archive, const rp_request *claim, rp_reply *reply);

/// As rp_subjects_find_player().
rp_claim_outcome rp_replication_find_vouched(rp_archive *archive, const rp_request *request,
                                             rp_player_record *player, rp_error *refusal);

/// Finds whether, as far as this node knows, no other player has this one's name; nor, if it
/// `is_new`, one like it.
bool rp_replication_name_is_free(rp_archive *archive, const rp_player_record *player, bool is_new,
                                 bool *is_free, rp_error *error);

/// Settles for a player whose name turns out to be another's. They get an ending on theirs; but if
/// they only stand for a ban on the name, the other is banned.
bool rp_replication_yield_name(rp_archive *archive, rp_player_id id, rp_error *error);

/// The player as a request to rename would leave them.
bool rp_replication_plan_rename(rp_archive *archive, const rp_request *request,
                                rp_player_record *player, rp_error *refusal);

/// Carries that request out.
rp_reply rp_replication_rename(rp_archive *archive, const rp_request *request);
