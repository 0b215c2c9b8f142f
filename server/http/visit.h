// One connection, and the request that it is making.
#pragma once

#include "archive/read.h"
#include "http/bounds.h"
#include "http/http.h"
#include "http/limiter.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct rp_visit rp_visit;

struct rp_http {
    rp_http_config config;
    struct MHD_Daemon *daemon;
    rp_limiter *limiter;
    struct rp_cache *cache;
    struct rp_uploader *uploader;
    struct rp_gallery *gallery;

    pthread_mutex_t visits_lock;
    rp_buffer visits; ///< Of rp_visit *.
    int hangups;      ///< An epoll set that reports those whose peer has finished sending.
    int max_visits;
    _Atomic size_t large_bodies_size;
    _Atomic int64_t requests;
};

struct rp_visit {
    rp_http *http;
    struct MHD_Connection *connection;
    int socket;
    int index; ///< In the list of visits.
    char peer[INET_ADDRSTRLEN];
    bool proxied;
    bool over_capacity;
    rp_account *account; ///< Behind the proxy, each request has its own.
    int excess;          ///< Of that account's connections, when this one came.
    _Atomic rp_time deadline;

    // Of the request:
    bool is_http_1_0;
    bool failed; ///< Its response could not be queued, so the connection must close.
    const struct rp_route *route;
    char name[128]; ///< What stands for the `*` in the route's path.
    struct rp_upload *upload;
    rp_source stream; ///< What a WebSocket will send, during its handshake.
    size_t stream_offset;
};

/// libmicrohttpd's notice that a connection has opened or closed.
void rp_visit_notice(void *http, struct MHD_Connection *connection, void **context,
                     enum MHD_ConnectionNotificationCode code);

/// Counts a request against the limits. If it is past one, answers it and returns false.
bool rp_visit_admit(rp_visit *visit, int cost);

/// Whether the request came straight from this machine, or from a network in `metrics_from`.
bool rp_visit_may_read_metrics(const rp_visit *visit);

/// Waits for the next request.
void rp_visit_rest(rp_visit *visit);

/// Gives the peer time to send or take this many more bytes.
void rp_visit_allow(rp_visit *visit, size_t size);

/// Cuts the connections that are past their deadline, and has those that have hung up closed.
void rp_visits_shed(rp_http *http, rp_time now);

/// A request header, or NULL.
static inline const char *rp_visit_header(const rp_visit *visit, const char *name) {
    return MHD_lookup_connection_value(visit->connection, MHD_HEADER_KIND, name);
}
