// A new game project, made from the files in project/.
#pragma once

#include "core/error.h"

/// Whether a game and its CMake target can have this name.
bool rp_starter_check_name(const char *name, rp_error *error);

/// Writes the project into the folder `name`, which must be missing or empty. It looks for Reprise
/// in `prefix` first. Unless `sandboxed`, the game's state is a flat struct.
bool rp_starter_write(const char *name, const char *prefix, bool sandboxed, rp_error *error);
