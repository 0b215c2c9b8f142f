// For `play --reload`: notices that a game's module has been rebuilt, and swaps it in.
#pragma once

#include "managers/manager.h"
#include "sys/library.h"

typedef struct rp_reloader {
    rp_module *module; ///< In the library; NULL if nothing is to be reloaded.
    rp_file_status loaded;
} rp_reloader;

/// Replaces the module with the latest build of any version in its folder. The old one is unloaded,
/// so nothing may point into it; but if the new one is refused, the old one stays.
bool rp_reload(rp_reloader *reloader, rp_error *error);

/// Watches on its own thread, and requests the transition "rebuilt" once a new build is complete.
void rp_add_build_watcher(rp_bus *bus, const rp_reloader *reloader);
