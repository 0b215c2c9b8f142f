// Controls the memory and the C library that a game runs with. Only for a child process: it changes
// the whole process, and frees nothing.
#pragma once

#include "sys/library.h"

typedef struct rp_wrapper_config {
    bool guarded;    ///< Whether `init`, `update` and `bot` are given guarded memory to write to.
    uint8_t garbage; ///< What uninitialised memory holds.
    unsigned rand_seed; ///< If not 0, the C library's generators restart from it on every call.
} rp_wrapper_config;

/// A copy of the game that runs as configured. There can be one in a process.
const rp_game *rp_wrap_game(const rp_game *game, rp_wrapper_config config);

/// Zeroed bytes, far from the heap. Touching what follows them crashes.
void *rp_guarded_memory(size_t size);

/// Loads the module again at another address, and moves what is allocated from now on.
bool rp_relocate(rp_module *module, rp_error *error);
