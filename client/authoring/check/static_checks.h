// The faults that show without playing a game.
#pragma once

#include "sys/library.h"

/// Fails if a control is bound to a name that the desktop or a browser would ignore.
bool rp_check_bindings(const rp_game *game, rp_error *error);

/// Fails if the module's WebAssembly is missing, is of another build, or needs a system call,
/// which no browser gives it.
bool rp_check_wasm(const rp_module *module, rp_error *error);
