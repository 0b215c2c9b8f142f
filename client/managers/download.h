// One HTTP request, a little at a time, so that its thread stays free to stop.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "sys/clock.h"

typedef struct rp_download rp_download;

bool rp_is_url(const char *text);

rp_download *rp_download_start(const char *url, size_t max_size);
/// Makes it a POST of a copy of `body`. Call it at once.
void rp_download_post(rp_download *download, rp_bytes body);
/// Safe on NULL.
void rp_download_free(rp_download *download);

/// Waits a moment for the network. Returns whether the download has ended, well or not.
bool rp_download_continue(rp_download *download);

/// The body of one that has ended. The error names the address, and has the server's own words.
bool rp_download_result(const rp_download *download, rp_bytes *body, rp_error *error);
