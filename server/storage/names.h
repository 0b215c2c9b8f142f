// Who owns which name, and who is banned, within the caller's transaction.
#pragma once

#include "model/requests.h"
#include "storage/db.h"

typedef enum rp_claim_outcome {
    RP_CLAIM_OWNED,   ///< All of the names are the key's.
    RP_CLAIM_FREE,    ///< Some are nobody's yet, and the rest are the key's.
    RP_CLAIM_REFUSED, ///< With the reason.
} rp_claim_outcome;

/// Only reads, so that known players get in while nothing can be written.
rp_claim_outcome rp_names_check(rp_db *db, const rp_request *claim, rp_error *refusal);

/// Gives the key those of the names that are free, and returns how many.
int rp_names_grant(rp_db *db, const rp_request *claim);

/// Bans a name, and with it the key that owns it. Returns whether there is such a key.
bool rp_names_ban(rp_db *db, const char *name);

/// Makes a name free, and lifts its ban. Returns false if it was free.
bool rp_names_release(rp_db *db, const char *name);
