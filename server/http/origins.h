// Letting other sites' pages read the server's answers (CORS).
#pragma once

#include "http/request.h"

/// Which of the configured origins the request's page has, counting from 1; or 0. Responses differ
/// by it, so the cache keeps one for each.
int rp_allowed_origin_of(const rp_http_request *request);

/// Call it once for each response.
void rp_add_origin_headers(const rp_http_request *request, struct MHD_Response *response);

/// Answers the question that a browser asks before a request with a token or a body. Returns false,
/// doing nothing, if this is no such question or its page is not allowed.
bool rp_answer_preflight(rp_http_request *request);
