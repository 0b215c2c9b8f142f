// Runs a sandboxed game's rules as the native code that wasm2c made of them.
#pragma once

#include "sandbox/engine.h"

/// Its `rules` are a module's rp_native_rules.
extern const rp_engine rp_native_engine;

/// On Linux the engine handles SIGSEGV and SIGBUS. A handler that replaces its own must call this
/// first, which returns unless the thread is in a sandbox.
void rp_native_engine_catch(void);
