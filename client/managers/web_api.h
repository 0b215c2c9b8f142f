// The server's HTTP API. Its address is what the server gives as its public URL, since it may be
// behind TLS or on other nodes. Observes WEB_REQUEST, and emits the WEB_ANSWER to the latest.
#pragma once

#include "managers/model.h"

#include <jansson.h>

typedef struct rp_web_request {
    int number;      ///< Its answer has the same.
    rp_path path;    ///< From the site's root, such as "/api/matches".
    rp_bytes upload; ///< Borrowed until the bus is closed. If there is one, it is a POST.
} rp_web_request;

typedef struct rp_web_answer {
    int number;
    rp_path site; ///< With no slash at its end.
    json_t *json; ///< An object, or NULL if there is a problem.
    rp_error problem;
} rp_web_answer;

/// Give it a thread that has no socket to watch. It only reads how `session` connects.
void rp_add_web_api(rp_manager *manager, const rp_online_session *session);

/// The public URL that `server` has given `client`, which may be NULL, or else its own address.
rp_path rp_site_of(const char *server, const rp_client *client);

/// Adds a parameter to a request's query, escaped, unless its value is empty.
void rp_web_request_add(rp_web_request *request, const char *name, const char *value);

/// A member of an object: "" or 0 if it is missing, or of another type.
const char *rp_json_text(const json_t *object, const char *name);
int rp_json_int(const json_t *object, const char *name);

/// A time as the API writes it, in seconds since 1970, or 0.
uint64_t rp_parse_api_time(const char *text);
