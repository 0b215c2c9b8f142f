// Telling our database from any other file, and bringing it up to date.
#pragma once

#include "storage/db.h"

#include <reprise/asset.h>

/// The files of migrations/, in order, then NULL. A database's version is how many it has had.
extern const rp_asset *const rp_migrations[];

/// Opens a database for reading only. Refuses one that is newer, not ours, or damaged as far as a
/// quick look shows.
rp_db *rp_schema_inspect(const char *path, bool may_be_empty, rp_error *error);

/// Runs one of SQLite's checks, and fails the transaction if it finds damage.
void rp_schema_check(rp_db *db, const char *pragma);

/// Opens a database that has passed inspection for writing, and applies the migrations that it
/// lacks: all of them or none.
rp_db *rp_schema_open(const char *path, const rp_asset *const *migrations, rp_error *error);
