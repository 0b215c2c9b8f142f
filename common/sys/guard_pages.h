// Memory that faults outside its bounds, and a call that survives that. Each system's folder has
// its own.
#pragma once

#include "sandbox/module/interface.h"

#include <stddef.h>

typedef enum rp_page_access { RP_PAGE_NONE, RP_PAGE_READ, RP_PAGE_WRITE } rp_page_access;

/// Address space that cannot be touched yet. NULL on failure.
void *rp_pages_reserve(size_t size);
void rp_pages_release(void *block, size_t size);
/// A page is zeroed when it is first opened.
bool rp_pages_allow(void *start, size_t size, rp_page_access access);

/// Calls the rules' `run`. Returns 0, or why they were stopped.
rp_trap rp_pages_run(const rp_native_rules *rules, uint8_t *memory, rp_entry entry,
                     uint32_t argument);
/// Ends this thread's rp_pages_run(), and does not return.
void rp_pages_trap(rp_trap cause);
