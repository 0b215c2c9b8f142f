// Keeps the database's games and builds in step with those installed.
#pragma once

#include "model/game_version.h"
#include "storage/db.h"
#include "sys/library.h"

enum { RP_DIGEST_SIZE = 33 };

/// A collision-resistant hash, as hexadecimal text.
typedef struct rp_digest {
    char text[RP_DIGEST_SIZE];
} rp_digest;

rp_digest rp_digest_of(rp_bytes bytes);

/// Stores what is new of the library's games and their WebAssembly, and then reads every game
/// version. A module that has changed, and no longer plays its version's recent matches as they
/// were, is reported and taken out of the library.
bool rp_catalog_load(rp_catalog *catalog, rp_db *db, rp_library *library, rp_error *error);
void rp_catalog_free(rp_catalog *catalog);

/// Reads the game versions again, within a transaction that has added some.
rp_catalog *rp_catalog_reread(const rp_catalog *catalog, rp_db *db);
/// Once that is over: makes `fresh` the newest catalog if it has more, or else frees it.
void rp_catalog_settle(rp_catalog *catalog, rp_catalog *fresh, bool committed);
