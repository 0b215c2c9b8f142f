// Whole responses that are ready to send again, within a budget of memory. Safe from any thread.
#pragma once

#include "http/response.h"

typedef struct rp_cache rp_cache;

rp_cache *rp_cache_create(void);
void rp_cache_destroy(rp_cache *cache);

/// Sends the response that was kept under `key` with the same `stamp`, if there is one.
bool rp_cache_send(rp_http_request *request, unsigned status, const char *key, int64_t stamp);

/// Sends a response, whose body has `size` bytes, and takes it over.
void rp_cache_send_and_keep(rp_http_request *request, unsigned status, const char *key,
                            int64_t stamp, rp_response *response, size_t size);
