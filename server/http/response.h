// Making and sending responses.
#pragma once

#include "http/request.h"

typedef struct MHD_Response rp_response;

#define RP_JSON "application/json"
#define RP_NEVER_CACHE "no-store"

/// Takes over `body`, and leaves it empty. The response has no headers yet.
rp_response *rp_response_of(rp_buffer *body);

/// The same for a body that may be large. If too many such are in memory, answers 503 and returns
/// NULL.
rp_response *rp_response_within_limit(rp_http_request *request, rp_buffer *body);

/// Reads the next bytes of a body into `piece`. Adding none ends the body; false breaks it off.
typedef bool rp_producer(void *context, rp_buffer *piece);

/// A body that is produced as it is sent. `size` may be MHD_SIZE_UNKNOWN.
rp_response *rp_response_streamed(rp_http_request *request, uint64_t size, rp_producer *produce,
                                  void (*release)(void *context), void *context);

/// Adds the headers that every response has, and returns it.
rp_response *rp_add_content_headers(rp_response *response, const char *type, const char *caching);

__attribute__((format(printf, 3, 4))) void rp_add_header(rp_response *response, const char *name,
                                                         const char *format, ...);

/// Takes over `value`.
rp_buffer rp_json_body(json_t *value);

/// A JSON object whose `error` is `message`.
rp_response *rp_error_response(const char *message);

// These take over what they are given:

void rp_respond(rp_http_request *request, unsigned status, rp_response *response);
void rp_respond_text(rp_http_request *request, const char *type, rp_buffer *body);
/// A response with its headers.
rp_response *rp_json_response(json_t *value);
void rp_respond_json(rp_http_request *request, json_t *value);

__attribute__((format(printf, 3, 4))) void
rp_respond_error(rp_http_request *request, unsigned status, const char *format, ...);

/// Unless it was found, answers with the error and returns false.
bool rp_http_found(rp_http_request *request, rp_lookup lookup, const rp_error *error);

/// Whole responses that are ready to send again, within a budget of memory. Safe from any thread.
typedef struct rp_cache rp_cache;

enum { RP_CACHE_KEY_SIZE = 96 };

rp_cache *rp_cache_create(void);
void rp_cache_destroy(rp_cache *cache);

/// Sends the response that was kept under `key` with the same `stamp`, if there is one.
bool rp_cache_send(rp_http_request *request, unsigned status, const char *key, int64_t stamp);

/// Sends a response, whose body has `size` bytes, and takes it over.
void rp_cache_send_and_keep(rp_http_request *request, unsigned status, const char *key,
                            int64_t stamp, rp_response *response, size_t size);
