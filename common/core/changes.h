// Inputs as changes: making them, and deciding on which tick each one lands.
#pragma once

#include "core/log.h"

/// Moves a seat's controls from `*current` to `wanted`, lists the changes, and returns how many.
/// Axes are held to their range, and a pointer off its grid goes nowhere. A button's `delta` is 1
/// for a press and -1 for a release. The caller stamps the tick.
int rp_changes_toward(const rp_game *game, rp_input *current, const rp_input *wanted, int seat,
                      rp_change changes[RP_MAX_CONTROLS]);

/// How many of one seat's waiting changes, oldest first, land on `tick`.
///
/// A change that is late lands at once, unless that would lose something: a button changes once a
/// tick, and a press keeps the aim that it was made with. The server plays by this rule, and
/// clients predict by it.
int rp_changes_due(const rp_change *waiting, int count, const rp_layout *layout, uint32_t tick);
