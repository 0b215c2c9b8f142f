#include "http/response.h"

#include "core/map.h"
#include "http/origins.h"
#include "sys/logger.h"

#include <assert.h>
#include <sodium.h>
#include <stdarg.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 15, ENTRY_OVERHEAD = 1024 };

rp_response *rp_response_of(rp_buffer *body) {
    rp_response *response =
        MHD_create_response_from_buffer(body->size, body->data, MHD_RESPMEM_MUST_FREE);
    if (!response) abort();
    *body = (rp_buffer){0};
    return response;
}

static size_t counted_size(size_t size) {
    return size > RP_SMALL_BODY_SIZE ? size : 0;
}

/// Counts a body against the limit on large ones, unless that is already reached.
static bool reserve(rp_http *http, size_t size) {
    if (!counted_size(size)) return true;
    if (http->large_bodies_size >= RP_MAX_LARGE_BODIES_SIZE) return false;
    http->large_bodies_size += size;
    return true;
}

typedef struct held_body {
    rp_http *http;
    rp_buffer bytes;
} held_body;

static void free_body(void *context) {
    held_body *body = context;
    body->http->large_bodies_size -= counted_size(body->bytes.size);
    rp_buffer_free(&body->bytes);
    free(body);
}

rp_response *rp_response_within_limit(rp_http_request *request, rp_buffer *body) {
    if (!reserve(request->http, body->size)) {
        rp_buffer_free(body);
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server is sending too many large answers; try again soon");
        return NULL;
    }
    held_body held = {request->http, *body};
    rp_response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body->size, body->data, free_body, rp_duplicate(&held, sizeof held));
    if (!response) abort();
    *body = (rp_buffer){0};
    return response;
}

typedef struct stream {
    rp_http *http;
    rp_http_request *request;
    rp_producer *produce;
    void (*release)(void *context);
    void *context;
    rp_buffer piece;
    size_t sent;     ///< Of the piece.
    size_t reserved; ///< The size of the largest piece so far.
} stream;

static ssize_t read_stream(void *context, uint64_t position, char *block, size_t capacity) {
    (void)position;
    stream *self = context;
    if (self->sent == self->piece.size) {
        self->sent = self->piece.size = 0;
        if (!self->produce(self->context, &self->piece)) return MHD_CONTENT_READER_END_WITH_ERROR;
        if (!self->piece.size) return MHD_CONTENT_READER_END_OF_STREAM;
        if (self->piece.size > self->reserved) {
            if (!reserve(self->http, self->piece.size)) return MHD_CONTENT_READER_END_WITH_ERROR;
            self->http->large_bodies_size -= counted_size(self->reserved);
            self->reserved = self->piece.size;
        }
        rp_http_extend_deadline(self->request, self->piece.size);
    }
    rp_bytes next =
        rp_bytes_up_to(rp_bytes_from(rp_buffer_bytes(&self->piece), self->sent), capacity);
    memcpy(block, next.data, next.size);
    self->sent += next.size;
    return (ssize_t)next.size;
}

static void free_stream(void *context) {
    stream *self = context;
    self->release(self->context);
    self->http->large_bodies_size -= counted_size(self->reserved);
    rp_buffer_free(&self->piece);
    free(self);
}

rp_response *rp_response_streamed(rp_http_request *request, uint64_t size, rp_producer *produce,
                                  void (*release)(void *context), void *context) {
    stream self = {request->http, request, produce, release, context};
    rp_response *response = MHD_create_response_from_callback(
        size, BLOCK_SIZE, read_stream, rp_duplicate(&self, sizeof self), free_stream);
    if (!response) abort();
    return response;
}

rp_response *rp_add_content_headers(rp_response *response, const char *type, const char *caching) {
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", caching);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    return response;
}

void rp_add_header(rp_response *response, const char *name, const char *format, ...) {
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    MHD_add_response_header(response, name, value);
}

rp_buffer rp_json_body(json_t *value) {
    char *text = rp_json_text(value);
    json_decref(value);
    return (rp_buffer){(uint8_t *)text, strlen(text), strlen(text)};
}

rp_response *rp_json_response(json_t *value) {
    rp_buffer body = rp_json_body(value);
    return rp_add_content_headers(rp_response_of(&body), RP_JSON, RP_NEVER_CACHE);
}

rp_response *rp_error_response(const char *message) {
    // It may quote a request, or have been cut in the middle of a character.
    json_t *text = json_string(message);
    if (!text) {
        rp_error plain;
        rp_error_set(&plain, "%s", message);
        for (char *next = plain.message; *next; next++) *next = *next & 0x80 ? '?' : *next;
        text = json_string(plain.message);
    }
    return rp_json_response(json_pack("{so}", "error", text));
}

/// The response stays the caller's. A 200 becomes a 304 if the client has its ETag.
static void respond_shared(rp_http_request *request, unsigned status, rp_response *response) {
    const char *held = status == MHD_HTTP_OK ? rp_http_header(request, "If-None-Match") : NULL;
    const char *tag = held ? MHD_get_response_header(response, "ETag") : NULL;
    if (tag && (strstr(held, tag) || strcmp(held, "*") == 0)) status = MHD_HTTP_NOT_MODIFIED;
    assert(!request->failed);
    request->failed = MHD_queue_response(request->connection, status, response) != MHD_YES;
}

void rp_respond(rp_http_request *request, unsigned status, rp_response *response) {
    rp_add_origin_headers(request, response);
    respond_shared(request, status, response);
    MHD_destroy_response(response);
}

void rp_respond_text(rp_http_request *request, const char *type, rp_buffer *body) {
    size_t size = body->size;
    rp_response *response = rp_response_within_limit(request, body);
    if (!response) return;
    rp_http_extend_deadline(request, size);
    rp_respond(request, MHD_HTTP_OK, rp_add_content_headers(response, type, RP_NEVER_CACHE));
}

void rp_respond_json(rp_http_request *request, json_t *value) {
    rp_buffer body = rp_json_body(value);
    rp_respond_text(request, RP_JSON, &body);
}

void rp_respond_error(rp_http_request *request, unsigned status, const char *format, ...) {
    rp_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    rp_response *response = rp_error_response(error.message);
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        MHD_add_response_header(response, "Retry-After", "1");
    }
    rp_respond(request, status, response);
}

bool rp_http_found(rp_http_request *request, rp_lookup lookup, const rp_error *error) {
    if (lookup == RP_NOT_FOUND) rp_respond_error(request, MHD_HTTP_NOT_FOUND, "%s", error->message);
    if (lookup == RP_LOOKUP_FAILED) {
        rp_say(RP_ERROR, "cannot read the database: %s", error->message);
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "cannot read the database: %s",
                         error->message);
    }
    return lookup == RP_FOUND;
}

// The cache.

typedef struct cache_key {
    char text[1 + RP_CACHE_KEY_SIZE];
} cache_key;

static cache_key key_for(const rp_http_request *request, const char *name) {
    cache_key key = {{(char)(' ' + rp_allowed_origin_of(request))}};
    rp_copy_text(key.text + 1, sizeof key.text - 1, name);
    return key;
}

typedef struct entry {
    cache_key key;
    int64_t stamp;
    rp_response *response;
    size_t size;
} entry;

struct rp_cache {
    pthread_mutex_t lock;
    rp_map entries;
    size_t size;
};

rp_cache *rp_cache_create(void) {
    rp_cache *cache = RP_NEW(rp_cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void evict(rp_cache *cache, entry *kept) {
    cache->size -= kept->size + ENTRY_OVERHEAD;
    rp_map_remove(&cache->entries, kept->key.text);
    MHD_destroy_response(kept->response);
    free(kept);
}

void rp_cache_destroy(rp_cache *cache) {
    while (cache->entries.count) evict(cache, rp_map_at(&cache->entries, cache->entries.count - 1));
    rp_map_free(&cache->entries);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

bool rp_cache_send(rp_http_request *request, unsigned status, const char *key, int64_t stamp) {
    rp_cache *cache = request->http->cache;
    pthread_mutex_lock(&cache->lock);
    const entry *kept = rp_map_find(&cache->entries, key_for(request, key).text);
    bool fresh = kept && kept->stamp == stamp;
    if (fresh) {
        rp_http_extend_deadline(request, kept->size);
        respond_shared(request, status, kept->response);
    }
    pthread_mutex_unlock(&cache->lock);
    return fresh;
}

void rp_cache_send_and_keep(rp_http_request *request, unsigned status, const char *key,
                            int64_t stamp, rp_response *response, size_t size) {
    rp_http_extend_deadline(request, size);
    rp_add_origin_headers(request, response);
    respond_shared(request, status, response);
    entry fresh = {key_for(request, key), stamp, response, size};

    rp_cache *cache = request->http->cache;
    pthread_mutex_lock(&cache->lock);
    entry *earlier = rp_map_find(&cache->entries, fresh.key.text);
    if (earlier) evict(cache, earlier);
    cache->size += size + ENTRY_OVERHEAD;
    // Evicting at random costs a hit nothing, and what is popular is soon back.
    while (cache->size > RP_MAX_CACHE_SIZE && cache->entries.count) {
        evict(cache, rp_map_at(&cache->entries, (int)randombytes_uniform(cache->entries.count)));
    }
    rp_map_add(&cache->entries, rp_duplicate(&fresh, sizeof fresh));
    pthread_mutex_unlock(&cache->lock);
}
