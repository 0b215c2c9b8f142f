// Control over what a game can reach but must not depend on. Only for the lab's children: it
// changes the whole process.
#pragma once

#include "sys/library.h"

typedef struct rp_surroundings {
    uint8_t garbage;    ///< What unset memory holds.
    unsigned rand_seed; ///< If not 0, the C library's generators restart from it on every call.
} rp_surroundings;

/// A copy of the game whose `init` and `update` run in these surroundings.
const rp_game *rp_surround(const rp_game *game, rp_surroundings surroundings);

/// Loads the module again at another address, and moves what is allocated from now on.
bool rp_relocate(rp_module *module, rp_error *error);
