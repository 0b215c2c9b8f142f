// The loader: fetches a replay from a file or the web and inspects it, on its own thread. Emits
// LOADED or FAILED.
#pragma once

#include "managers/manager.h"
#include "sys/library.h"

/// `source` is a path, or the address of a replay or of a match's page.
void rp_add_loader(rp_bus *bus, const rp_library *library, const char *source);

/// The address of a match's page, if `source` is that or its replay's. Otherwise it is empty.
rp_path rp_match_page_of(const char *source);

/// The number that a link has in the parameter `name`, or 0.
uint32_t rp_linked_number(const char *source, const char *name);
