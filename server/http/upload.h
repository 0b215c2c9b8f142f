// POST /api/matches. A thread has each file re-run in turn, while its connection is suspended.
#pragma once

#include "http/visit.h"

typedef struct rp_uploader rp_uploader;

rp_uploader *rp_uploader_start(const rp_http_config *config);

/// Turns away the uploads that are waiting, and any that come later. Call it before libmicrohttpd
/// stops, which takes no suspended connection.
void rp_uploader_stop(rp_uploader *uploader);
void rp_uploader_destroy(rp_uploader *uploader);

/// Readies the visit for a body, or refuses it by its declared size.
void rp_upload_begin(rp_visit *visit);
void rp_upload_take(rp_visit *visit, rp_bytes more);

/// Safe on a visit that has no upload.
void rp_upload_free(rp_visit *visit);
