// What an operator does about players and results. Safe from any thread. Names must be clean.
#pragma once

#include "archive/archive.h"
#include "storage/players.h"

/// Shuts out a name until a time in seconds since 1970, or RP_FOREVER. `*owned` says whether a
/// player has it.
bool rp_archive_ban(rp_archive *archive, const char *name, int64_t until, bool *owned,
                    rp_error *error);
bool rp_archive_unban(rp_archive *archive, const char *name, rp_error *error);

/// The bans in force, as a JSON array of {name, until, owned} for json_decref(); or NULL. `until`
/// is a date, or null.
json_t *rp_archive_bans(rp_archive *archive, rp_error *error);

/// Takes a name and a ban from their player, whose past stays apart from the name's next owner.
bool rp_archive_release(rp_archive *archive, const char *name, rp_error *error);

/// Shows `new_name` wherever `name` was shown, and bans `name` so that it does not come back.
bool rp_archive_rename(rp_archive *archive, const char *name, const char *new_name,
                       rp_error *error);

/// Makes an ended match count for no board, win or rating.
bool rp_archive_disqualify(rp_archive *archive, const char *id, rp_error *error);
