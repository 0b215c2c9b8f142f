// Memory that cannot be overrun unnoticed. Only for the lab's children: it is never freed.
#pragma once

#include <reprise/game.h>

/// Zeroed bytes, far from the heap. Touching what follows them crashes.
void *rp_fenced_memory(size_t size);

/// A copy of the game whose `init`, `update` and `bot` write only to such memory.
const rp_game *rp_fence(const rp_game *game);
