// The figures that live matches had when a list's first page was read, kept for its later pages.
// Those figures grow, and a match that moved with them would be skipped or listed twice. Safe from
// any thread.
#pragma once

#include "core/memory.h"

#include <pthread.h>
#include <stdbool.h>

/// Zeroed, with its lock made, it is empty.
typedef struct rp_pin_cache {
    pthread_mutex_t lock;
    rp_buffer entries; ///< The oldest first.
    size_t size;
} rp_pin_cache;

void rp_pin_cache_free(rp_pin_cache *cache);

/// Keeps a copy, for as long as there is room, and gives a token above 0 for it.
int64_t rp_pin_cache_put(rp_pin_cache *cache, const rp_buffer *pins);

/// Appends what was kept. False if it is gone, or was kept by another server.
bool rp_pin_cache_get(rp_pin_cache *cache, int64_t token, rp_buffer *pins);
