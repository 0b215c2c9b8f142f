// The web side of the server: pages, the JSON API, downloads, uploads and live WebSockets.
#pragma once

#include "archive/archive.h"
#include "directory/directory.h"
#include "http/network.h"
#include "links/web_hosts.h"
#include "model/order.h"
#include "ratings/ratings.h"

#include <netinet/in.h>

enum { RP_MAX_ORIGINS = 64 };

/// Another site whose pages may read the server's answers, as a browser names it; or "*" for any.
typedef struct rp_origin {
    char text[RP_SERVER_NAME_SIZE];
} rp_origin;

/// Takes "*", or the origin of a URL as it was typed.
bool rp_origin_parse(const char *url, rp_origin *origin);

typedef struct rp_http_config {
    rp_archive *archive;
    rp_feed *feed;
    rp_ratings *ratings;
    const rp_library *library;    ///< Re-runs uploads.
    int max_per_address;          ///< Connections, and requests a second; 0 for no limits.
    struct in_addr trusted_proxy; ///< Whose X-Forwarded-For is believed; 0 for nobody's.
    rp_buffer metrics_from;       ///< Of rp_ip_network: who else may read /metrics. The caller's.
    rp_buffer origins;            ///< Of rp_origin. The caller's.
    const char *public_url;       ///< With no slash at its end, or NULL.
    const char *title;            ///< The site's name, or NULL for Reprise.
    const rp_web_hosts *hosts;    ///< Where browsers play. NULL on a web node.
    rp_directory *directory;      ///< Lists the other servers of a cluster.
    const char *advertised;       ///< This one's name in their directories, or NULL.
    bool takes_tickets, tickets_only; ///< Of the hosts, as far as this node knows.
    /// Returns false, with the cause, to make /healthz answer 503. Called on any thread.
    bool (*check_health)(void *context, rp_error *cause);
    /// Appends the rest of the server's figures to /metrics. Called on any thread.
    void (*print_metrics)(void *context, rp_buffer *text);
    /// Passes an order to the hosts. It may wait for the network.
    bool (*give_order)(void *context, const rp_order *order, rp_error *error);
    void *context;
} rp_http_config;

typedef struct rp_http rp_http;

/// A listening TCP socket, or -1 with the cause. Port 0 takes a free one, which is written back.
int rp_http_listen(struct sockaddr_in *address, rp_error *error);

/// Serves on its own threads, and takes over the socket.
rp_http *rp_http_start(const rp_http_config *config, int listener, rp_error *error);

/// Call it about ten times a second: it closes the connections that are too slow or have hung up.
void rp_http_check_timers(rp_http *http);

/// Safe on NULL.
void rp_http_stop(rp_http *http);

/// Appends a metric in Prometheus's text format. One whose name ends in `_total` is a counter.
void rp_print_metric(rp_buffer *text, const char *name, const char *help, double value);
