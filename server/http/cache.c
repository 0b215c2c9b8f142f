#include "http/cache.h"

#include "feed/table.h"

#include <sodium.h>

enum { BUDGET = 32 << 20, ENTRY_OVERHEAD = 1024 };

typedef struct entry {
    char key[96];
    int64_t stamp;
    rp_response *response;
    size_t size;
} entry;

struct rp_cache {
    pthread_mutex_t lock;
    rp_table entries;
    size_t size;
};

rp_cache *rp_cache_create(void) {
    rp_cache *cache = RP_NEW(rp_cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void evict(rp_cache *cache, entry *kept) {
    cache->size -= kept->size + ENTRY_OVERHEAD;
    rp_table_remove(&cache->entries, kept->key);
    MHD_destroy_response(kept->response);
    free(kept);
}

void rp_cache_destroy(rp_cache *cache) {
    while (cache->entries.count)
        evict(cache, rp_table_at(&cache->entries, cache->entries.count - 1));
    rp_table_free(&cache->entries);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

bool rp_cache_send(rp_http_request *request, unsigned status, const char *key, int64_t stamp) {
    rp_cache *cache = request->http->cache;
    pthread_mutex_lock(&cache->lock);
    const entry *kept = rp_table_find(&cache->entries, key);
    bool fresh = kept && kept->stamp == stamp;
    if (fresh) {
        rp_http_extend_deadline(request, kept->size);
        rp_respond_shared(request, status, kept->response);
    }
    pthread_mutex_unlock(&cache->lock);
    return fresh;
}

void rp_cache_send_and_keep(rp_http_request *request, unsigned status, const char *key,
                            int64_t stamp, rp_response *response, size_t size) {
    rp_http_extend_deadline(request, size);
    rp_respond_shared(request, status, response);
    entry fresh = {.stamp = stamp, .response = response, .size = size};
    rp_copy_text(fresh.key, sizeof fresh.key, key);

    rp_cache *cache = request->http->cache;
    pthread_mutex_lock(&cache->lock);
    entry *earlier = rp_table_find(&cache->entries, fresh.key);
    if (earlier) evict(cache, earlier);
    cache->size += size + ENTRY_OVERHEAD;
    // Evicting at random costs a hit nothing, and what is popular is soon back.
    while (cache->size > BUDGET && cache->entries.count) {
        evict(cache, rp_table_at(&cache->entries, (int)randombytes_uniform(cache->entries.count)));
    }
    rp_table_add(&cache->entries, rp_duplicate(&fresh, sizeof fresh));
    pthread_mutex_unlock(&cache->lock);
}
