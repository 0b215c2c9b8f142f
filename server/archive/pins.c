#include "archive/pins.h"

#include <sodium.h>

enum { MAX_ENTRIES = 4096, MAX_SIZE = 16 << 20 };

typedef struct entry {
    int64_t token;
    rp_buffer pins;
} entry;

static void drop_oldest(rp_pin_cache *cache) {
    entry *oldest = RP_ITEMS(entry, &cache->entries);
    cache->size -= oldest->pins.size;
    rp_buffer_free(&oldest->pins);
    rp_buffer_remove(&cache->entries, 0, sizeof *oldest);
}

void rp_pin_cache_free(rp_pin_cache *cache) {
    while (cache->entries.size) drop_oldest(cache);
    rp_buffer_free(&cache->entries);
    pthread_mutex_destroy(&cache->lock);
}

int64_t rp_pin_cache_put(rp_pin_cache *cache, const rp_buffer *pins) {
    entry fresh = {(int64_t)randombytes_random() << 16 | randombytes_uniform(1 << 16) | 1};
    rp_buffer_append(&fresh.pins, pins->data, pins->size);
    pthread_mutex_lock(&cache->lock);
    rp_buffer_append(&cache->entries, &fresh, sizeof fresh);
    cache->size += pins->size;
    while (cache->size > MAX_SIZE || RP_LENGTH(entry, &cache->entries) > MAX_ENTRIES) {
        drop_oldest(cache);
    }
    pthread_mutex_unlock(&cache->lock);
    return fresh.token;
}

bool rp_pin_cache_get(rp_pin_cache *cache, int64_t token, rp_buffer *pins) {
    bool found = false;
    pthread_mutex_lock(&cache->lock);
    for (int i = RP_LENGTH(entry, &cache->entries) - 1; i >= 0 && !found; i--) {
        const entry *kept = &RP_ITEMS(entry, &cache->entries)[i];
        found = kept->token == token;
        if (found) rp_buffer_append(pins, kept->pins.data, kept->pins.size);
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}
