// The players whom tickets vouch for, within the caller's transaction.
#pragma once

#include "storage/claims.h"

/// Finds the player of an RP_REQUEST_VOUCH. With RP_CLAIM_FREE they are new or have a new name, and
/// `player` is yet to be written.
rp_claim_outcome rp_subjects_find_player(rp_db *db, const rp_request *request,
                                         rp_player_record *player, rp_error *refusal);

/// The reply to such a request.
rp_reply rp_subjects_reply(const rp_player_record *player);

/// Finds the player, and writes them if they have changed.
rp_reply rp_subjects_vouch(rp_db *db, const rp_request *request, rp_buffer *notices);
