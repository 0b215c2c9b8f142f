// Comparing one match as two builds of its game play it.
#pragma once

#include "core/match.h"

/// Whether a byte means the same in both builds' states. Otherwise only named fields and the report
/// can be compared.
bool rp_builds_share_layout(const rp_game *before, const rp_game *after);

/// How many of the fields of `before` are also in `after`.
int rp_builds_shared_fields(const rp_game *before, const rp_game *after);

/// If the two differ, prints the tick and a line for each difference, and returns true.
bool rp_builds_print_difference(const rp_match *before, const rp_match *after);
