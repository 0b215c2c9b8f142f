// Putting matches into the database and taking them out, within the caller's transaction.
#pragma once

#include "archive/db.h"
#include "archive/object.h"

/// Adds bytes to a match's replay, which has `start` bytes so far.
void rp_parts_append(rp_db *db, int64_t key, size_t start, rp_bytes bytes);

/// Appends to `bytes` up to `max_size` of a match's replay, from `offset`.
void rp_parts_read(rp_db *db, int64_t key, size_t offset, size_t max_size, rp_buffer *bytes);

typedef struct rp_ended_match {
    int64_t key; ///< Negative keeps it out of every list.
    const rp_edition *edition;
    const json_t *object;
    size_t size;        ///< Of its replay, which is in `parts`.
    const char *digest; ///< Of its replay if that came as a file, or NULL.
} rp_ended_match;

/// Makes a match public: by its id, in the lists and on its leaderboard.
void rp_store_add(rp_db *db, const rp_ended_match *match);

void rp_store_remove(rp_db *db, int64_t key);

/// Whether a match with this id has ended here, or was deleted anywhere in the cluster.
bool rp_store_has_had(rp_db *db, const char *id);
