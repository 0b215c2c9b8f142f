// The game of a build, as if it were linked into this module. States stay here, so that rollback
// and repair work as on the desktop; each call copies one to the build and back.
#pragma once

#include <reprise/game.h>

/// Reads the descriptor on the first call. The copy has `init`, `update` and `report`.
const rp_game *rp_build_game(void);

/// What the player's controls give for the next tick.
rp_input rp_build_game_input(void);

/// Has the build draw and sound a copy of `view`.
void rp_build_game_show(const rp_view *view);
