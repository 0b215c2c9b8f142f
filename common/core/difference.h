// Naming where two states differ.
#pragma once

#include "core/memory.h"

#include <reprise/game.h>

/// Appends the first few differences as "players[2].x: 12.5 vs 13, byte 88: 0x01 vs 0x00", with
/// `first`'s value first. Parts that the game's `fields` do not name go by their offset.
/// Returns whether there are any.
bool rp_describe_difference(const rp_game *game, const void *first, const void *second,
                            rp_buffer *text);
