// What players ask about their own accounts, within the caller's transaction.
#pragma once

#include "archive/internal.h"

/// Carries out an RP_REQUEST_ACCOUNT. The reply holds if the transaction succeeds.
rp_reply rp_accounts_act(rp_archive *archive, rp_db *db, const rp_request *request,
                         rp_buffer *notices);

/// The player as a request to rename would leave them. It writes nothing.
bool rp_accounts_plan_rename(rp_db *db, const rp_request *request, rp_player_record *player,
                             rp_error *refusal);
