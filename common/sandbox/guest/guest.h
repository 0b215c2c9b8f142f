// Shared by the files that are linked into a sandboxed game's rules.
#pragma once

#include "sandbox/exchange.h"

/// Set before any of the game's code runs.
extern rp_exchange *rp_guest_exchange;
extern char *rp_guest_heap_end;

_Noreturn void rp_guest_stop(rp_trap trap);
