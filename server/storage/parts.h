// The bytes of replays, within the caller's transaction.
#pragma once

#include "storage/db.h"

/// About as much of one replay as a transaction may write or remove, and not hold up live matches.
enum { RP_SLICE_SIZE = 1 << 20 };

/// Adds bytes to a match's replay, which has `start` bytes so far.
void rp_parts_append(rp_db *db, int64_t key, size_t start, rp_bytes bytes);

/// Appends to `bytes` up to `max_size` of a match's replay, from `offset`.
void rp_parts_read(rp_db *db, int64_t key, size_t offset, size_t max_size, rp_buffer *bytes);

/// Removes a slice of a replay, and leaves its key among the orphans for as long as there is more.
void rp_parts_discard(rp_db *db, int64_t key);

void rp_parts_set_orphan(rp_db *db, int64_t key, bool orphan);
