// Notices any write to a game module's global and static variables. It takes over SIGSEGV, so it is
// only for a child process.
#pragma once

#include "sys/library.h"

/// Makes the module's variables read-only, so that even a write of the same value is noticed.
void rp_globals_watch(const rp_module *module);

/// Fails if one has been written to since, naming it unless the module is stripped. `function` is
/// the game's function that has just been called.
bool rp_globals_require_unwritten(const rp_module *module, const char *function, rp_error *error);
