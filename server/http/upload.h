// POST /api/matches. A thread has each file re-run in turn, while its connection is suspended.
#pragma once

#include "http/request.h"

typedef struct rp_uploader rp_uploader;

rp_uploader *rp_uploader_start(const rp_http_config *config);

/// Turns away the uploads that are waiting, and any that come later. Call it before libmicrohttpd
/// stops, which takes no suspended connection.
void rp_uploader_stop(rp_uploader *uploader);
void rp_uploader_destroy(rp_uploader *uploader);

/// Readies the request for a body, or refuses it by its declared size.
void rp_upload_begin(rp_http_request *request);
void rp_upload_take(rp_http_request *request, rp_bytes more);

/// Safe on a request that has no upload.
void rp_upload_free(rp_http_request *request);
