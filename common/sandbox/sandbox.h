// Games whose rules run as WebAssembly, and so may use a heap, globals and any library.
#pragma once

#include "core/sandboxed.h"
#include "sandbox/engine.h"

/// Starts the rules and returns a valid copy of their descriptor, or NULL. Any thread may then run
/// matches of it. `rules` is the engine's to interpret.
const rp_game *rp_sandbox_open(const rp_engine *engine, const void *rules, rp_error *error);

void rp_sandbox_close(const rp_game *game);
