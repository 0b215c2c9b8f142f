// Who may play under which name, within the caller's transaction.
#pragma once

#include "storage/players.h"

/// Fails if a name cannot be newly given to the player `id`: it is another's or looks like
/// another's, or is kept for bots.
bool rp_claims_check_name(rp_db *db, const char *name, rp_player_id id, rp_error *refusal);

/// Fails if the key belongs to a banned player.
bool rp_claims_check_key(rp_db *db, const uint8_t key[RP_KEY_SIZE], rp_error *refusal);

/// Fails if the player is banned, or shares a key with one who is.
bool rp_claims_check_player(rp_db *db, const rp_player_record *player, rp_error *refusal);

typedef enum rp_claim_outcome {
    RP_CLAIM_OWNED,   ///< All of the names are the key's.
    RP_CLAIM_FREE,    ///< Some are nobody's yet, and the rest are the key's.
    RP_CLAIM_REFUSED, ///< With the reason.
} rp_claim_outcome;

/// Only reads, so that known players get in while nothing can be written.
rp_claim_outcome rp_claims_check(rp_db *db, const rp_request *claim, rp_error *refusal);

/// A new player with this name, on the claim's key.
rp_player_record rp_claim_new_player(const rp_request *claim, const char *name);

/// Makes a player for each of the names that are free, and returns how many.
int rp_claims_grant(rp_db *db, const rp_request *claim, rp_buffer *notices);

/// Appends an rp_claimed_name for each name of a claim that is granted.
void rp_claims_list_ids(rp_db *db, const rp_request *claim, rp_buffer *names);
