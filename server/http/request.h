// One connection, and the request that it is making.
#pragma once

#include "archive/read.h"
#include "http/http.h"
#include "http/limiter.h"
#include "http/limits.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

/// Carries the token by which a host knows that a request was relayed by another node.
#define RP_RELAY_HEADER "Reprise-Relay"

typedef struct rp_http_request rp_http_request;

struct rp_http {
    rp_http_config config;
    const char *root; ///< The path of the public URL: "", or such as "/arena".
    struct MHD_Daemon *daemon;
    rp_limiter *limiter;
    struct rp_cache *cache;
    struct rp_web_spectators *spectators;
    struct rp_link_relay *relay;
    struct rp_jobs *uploader, *previews, *forwarder, *room_orders;
    struct rp_fonts *fonts; ///< The previews' thread's.

    pthread_mutex_t connections_lock;
    rp_buffer connections; ///< Of rp_http_request *.
    int hangups;           ///< An epoll set that reports those whose peer has finished sending.
    int max_connections;
    int max_websockets; ///< Of every kind: the descriptors that are left for them.
    _Atomic size_t large_bodies_size;
    _Atomic int64_t uploads_size; ///< Of those that are coming in or waiting.
    _Atomic int64_t requests;
};

struct rp_http_request {
    rp_http *http;
    struct MHD_Connection *connection;
    int socket;
    int index; ///< In the list of connections.
    char peer[INET_ADDRSTRLEN];
    bool proxied;            ///< The peer is the trusted proxy, or another node that relays.
    bool over_capacity;      ///< It came when the server had `max_connections`.
    rp_address_usage *usage; ///< Behind the proxy, each request has its own.
    int excess;              ///< Connections past the address's limit, when this one came.
    _Atomic rp_time deadline;

    // Of the request:
    bool is_http_1_0;
    bool failed; ///< Its response could not be queued, so the connection must close.
    const struct rp_route *route;
    char name[128]; ///< What stands for the `*` in the route's path.
    struct rp_upload *upload;
    struct {
        rp_buffer input, output;
        bool done, dropped; ///< One or the other, once its connection is resumed.
    } job;
    rp_buffer body; ///< Of any other POST, until it is past RP_MAX_JSON_BODY_SIZE.

    // During a WebSocket's handshake:
    void (*take_socket)(rp_http_request *request, int socket);
    rp_replay_reader stream; ///< What a spectator will be sent.
    size_t stream_offset;
    bool is_cast; ///< It skips the delay, by the secret with this hash:
    rp_caster_hash caster;
    rp_web_network *host; ///< Where a player will go, if not to `relay_to`.
    rp_listed_server relay_to;
    char relay_target[128]; ///< The path and query to ask it for.
};

/// libmicrohttpd's notice that a connection has opened or closed.
void rp_http_on_connection(void *http, struct MHD_Connection *connection, void **context,
                           enum MHD_ConnectionNotificationCode code);

/// Counts a request against the limits. If it is past one, answers it and returns false.
bool rp_http_check_limits(rp_http_request *request, int cost);

/// Who made the request: its peer, or whom the trusted proxy names.
struct in6_addr rp_http_visitor(const rp_http_request *request);

/// Whether the request came straight from this machine, or from a network in `metrics_from`.
bool rp_http_may_read_metrics(const rp_http_request *request);

/// Ends a request, and starts the timeout for the next on this connection.
void rp_http_await_request(rp_http_request *request);

/// Gives the peer time to send or take this many more bytes.
void rp_http_extend_deadline(rp_http_request *request, size_t size);

/// Cuts the connections that are past their deadline, and has those that have hung up closed.
void rp_http_close_stale(rp_http *http, rp_time now);

/// A request header, or NULL.
static inline const char *rp_http_header(const rp_http_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}
