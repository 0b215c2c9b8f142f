// A stored match object as the public sees it, within the caller's transaction.
#pragma once

#include "core/memory.h"
#include "storage/db.h"

/// Appends a stored object with each player's present name, and with what 1.0 did not store of
/// them. A NUL follows, which the size does not count.
void rp_object_show(rp_db *db, const char *stored, rp_buffer *text);
