// Showing matches that are live on another server, in an archive that was not started and so has
// none of its own. They are kept only in memory. Safe from any thread.
#pragma once

#include "archive/archive.h"

/// Shows more of a match: `more` follows what was shown before, and `object` may be NULL except at
/// first. Returns false if it is not shown: it has ended, or its game version is not known yet.
bool rp_mirror_show(rp_archive *archive, const char *id, const json_t *object, bool first,
                    rp_bytes more, uint32_t tick);

/// Stops showing a match, if it is shown. Its spectators get the rest of `replay`, which ends at
/// `tick`, or are cut off if that is empty.
void rp_mirror_end(rp_archive *archive, const char *id, rp_bytes replay, uint32_t tick);

/// The key for another server's match. A listed one has the same on every node, so that they agree
/// on ties and take each other's cursors.
int64_t rp_mirror_key(rp_archive *archive, const json_t *object);
