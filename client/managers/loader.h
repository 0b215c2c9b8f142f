// The loader: fetches a replay from a file or the web and inspects it, on its own thread. Emits
// LOADED or FAILED.
#pragma once

#include "managers/manager.h"
#include "sys/library.h"

/// `source` is a path, or the address of a replay or of a match's page.
void rp_add_loader(rp_bus *bus, const rp_library *library, const char *source);

/// The tick that a link to a match's page opens at, or 0.
uint32_t rp_linked_tick(const char *source);
