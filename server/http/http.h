// The web side of the server: pages, the JSON API, downloads, uploads and live WebSockets.
#pragma once

#include "archive/archive.h"

#include <netinet/in.h>

typedef struct rp_http_config {
    rp_archive *archive;
    rp_feed *feed;
    const rp_library *library;    ///< Re-runs uploads.
    int max_per_address;          ///< Connections, and requests a second; 0 for no limits.
    struct in_addr trusted_proxy; ///< Whose X-Forwarded-For is believed; 0 for nobody's.
    /// Appends the rest of the server's figures to /metrics. Called on any thread.
    void (*print_metrics)(void *context, rp_buffer *text);
    void *context;
} rp_http_config;

typedef struct rp_http rp_http;

/// A listening TCP socket, or -1 with the cause. Port 0 takes a free one, which is written back.
int rp_http_listen(struct sockaddr_in *address, rp_error *error);

/// Serves on its own threads, and takes over the socket.
rp_http *rp_http_start(const rp_http_config *config, int listener, rp_error *error);

/// Call it about once a second: it sheds the connections that are too slow.
void rp_http_tend(rp_http *http);

/// Safe on NULL.
void rp_http_stop(rp_http *http);

/// Appends a metric in Prometheus's text format. One whose name ends in `_total` is a counter.
void rp_print_metric(rp_buffer *text, const char *name, const char *help, double value);
