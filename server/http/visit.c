#define _GNU_SOURCE // For FNM_CASEFOLD.
#include "http/visit.h"

#include "format/number.h"
#include "http/answer.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <sys/epoll.h>

/// So many connections past a limit are kept until they can be told why; any more are just cut.
enum { COURTESY = 64 };
static const rp_time courtesy_time = 2 * RP_SECOND;

/// libmicrohttpd's epoll is edge-triggered, and misses an end of input that arrives together with
/// data. Shutting down the read side raises a new edge, and loses no data. Call it under the lock.
static void signal_hangups(rp_http *http) {
    struct epoll_event events[256];
    int count = epoll_wait(http->hangups, events, RP_COUNT(events), 0);
    for (int i = 0; i < count; i++) shutdown(events[i].data.fd, SHUT_RD);
}

static rp_visit *arrive(rp_http *http, struct MHD_Connection *connection) {
    rp_visit *visit = RP_NEW(rp_visit);
    visit->http = http;
    visit->connection = connection;
    visit->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const void *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    struct in_addr address = ((const struct sockaddr_in *)peer)->sin_addr;
    inet_ntop(AF_INET, &address, visit->peer, sizeof visit->peer);
    visit->proxied = address.s_addr == http->config.trusted_proxy.s_addr;
    rp_time now = rp_now();
    if (!visit->proxied) {
        visit->account = rp_limiter_enter(http->limiter, visit->peer, now, &visit->excess);
    }

    pthread_mutex_lock(&http->visits_lock);
    visit->index = RP_LENGTH(rp_visit *, &http->visits);
    visit->over_capacity = visit->index >= http->max_visits;
    visit->deadline = now + (visit->excess || visit->over_capacity ? courtesy_time : RP_PATIENCE);
    rp_buffer_append(&http->visits, &visit, sizeof visit);
    signal_hangups(http); // Here too, so that they cannot come faster than they are closed.
    epoll_ctl(http->hangups, EPOLL_CTL_ADD, visit->socket,
              &(struct epoll_event){EPOLLRDHUP, {.fd = visit->socket}});
    pthread_mutex_unlock(&http->visits_lock);
    if (visit->excess > COURTESY) shutdown(visit->socket, SHUT_RDWR);
    return visit;
}

static void depart(rp_visit *visit) {
    rp_http *http = visit->http;
    pthread_mutex_lock(&http->visits_lock);
    epoll_ctl(http->hangups, EPOLL_CTL_DEL, visit->socket, NULL);
    rp_visit **visits = RP_ITEMS(rp_visit *, &http->visits);
    http->visits.size -= sizeof visit;
    visits[visit->index] = visits[RP_LENGTH(rp_visit *, &http->visits)];
    visits[visit->index]->index = visit->index;
    pthread_mutex_unlock(&http->visits_lock);
    rp_limiter_leave(http->limiter, visit->account);
    free(visit);
}

void rp_visit_notice(void *http, struct MHD_Connection *connection, void **context,
                     enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = arrive(http, connection);
    } else {
        depart(*context);
    }
}

/// Only the last address is the proxy's own word; a client can send any before it.
static enum MHD_Result find_forwarded(void *found, enum MHD_ValueKind kind, const char *name,
                                      const char *value) {
    (void)kind;
    if (strcasecmp(name, "X-Forwarded-For") == 0) {
        const char *comma = strrchr(value, ','), *last = comma ? comma + 1 : value;
        *(const char **)found = last + strspn(last, " \t");
    }
    return MHD_YES;
}

/// The address that the request says it was forwarded for, or else its peer's.
static const char *claimed_address(const rp_visit *visit) {
    const char *address = visit->peer;
    MHD_get_connection_values(visit->connection, MHD_HEADER_KIND, find_forwarded, &address);
    return address;
}

static enum MHD_Result find_proxy_header(void *found, enum MHD_ValueKind kind, const char *name,
                                         const char *value) {
    (void)kind, (void)value;
    static const char *const patterns[] = {"*forward*", "via",      "*-ip",         "*clientip",
                                           "*proxy*",   "cdn-loop", "x-original-*", "x-envoy-*"};
    for (int i = 0; i < RP_COUNT(patterns); i++) {
        *(bool *)found |= fnmatch(patterns[i], name, FNM_CASEFOLD) == 0;
    }
    return MHD_YES;
}

static bool is_loopback(struct in_addr address) {
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

/// A proxy on this machine that adds no header still shows: by HTTP/1.0, or by another Host.
static bool is_addressed_to_loopback(const rp_visit *visit) {
    struct sockaddr_in local = {0};
    getsockname(visit->socket, (struct sockaddr *)&local, &(socklen_t){sizeof local});
    const char *host = rp_visit_header(visit, "Host");
    if (!host || visit->is_http_1_0 || !is_loopback(local.sin_addr) ||
        !is_loopback((struct in_addr){inet_addr(visit->peer)})) {
        return false;
    }
    char address[INET_ADDRSTRLEN], name[INET_ADDRSTRLEN + 1];
    inet_ntop(AF_INET, &local.sin_addr, address, sizeof address);
    int length = (int)strcspn(host, ":"), port = ntohs(local.sin_port);
    snprintf(name, sizeof name, "%.*s", length, host);
    return (strcmp(name, address) == 0 || strcasecmp(name, "localhost") == 0) &&
           rp_parse_integer(host[length] ? host + length + 1 : "80", port, port, &(int64_t){0});
}

bool rp_visit_may_read_metrics(const rp_visit *visit) {
    bool forwarded = false;
    MHD_get_connection_values(visit->connection, MHD_HEADER_KIND, find_proxy_header, &forwarded);
    if (!forwarded && is_addressed_to_loopback(visit)) return true;
    // The address is known only if the trusted proxy gives it, or there is no proxy.
    if (visit->proxied ? !rp_visit_header(visit, "X-Forwarded-For") : forwarded) return false;
    const rp_buffer *networks = &visit->http->config.metrics_from;
    for (int i = 0; i < RP_LENGTH(rp_ip_network, networks); i++) {
        if (rp_ip_network_has(&RP_ITEMS(rp_ip_network, networks)[i], claimed_address(visit))) {
            return true;
        }
    }
    return false;
}

static void enter_as_forwarded(rp_visit *visit, rp_time now) {
    rp_limiter *limiter = visit->http->limiter;
    visit->account = rp_limiter_enter(limiter, claimed_address(visit), now, &visit->excess);
    if (!visit->account) {
        visit->account = rp_limiter_enter(limiter, visit->peer, now, &visit->excess);
    }
}

bool rp_visit_admit(rp_visit *visit, int cost) {
    rp_http *http = visit->http;
    rp_time now = rp_now();
    int max = http->config.max_per_address;
    http->requests++;
    if (visit->proxied) enter_as_forwarded(visit, now);
    if (visit->over_capacity) {
        rp_answer_error(visit, MHD_HTTP_SERVICE_UNAVAILABLE,
                        "the server has its limit of %d connections", http->max_visits);
    } else if (visit->excess) {
        rp_answer_error(visit, MHD_HTTP_TOO_MANY_REQUESTS,
                        "too many connections from your address: the limit is %d", max);
    } else if (!rp_limiter_allows(http->limiter, visit->account, cost, now)) {
        rp_answer_error(visit, MHD_HTTP_TOO_MANY_REQUESTS,
                        "too many requests from your address: the limit is %d a second", max);
    } else {
        visit->deadline = now + RP_PATIENCE;
        return true;
    }
    return false;
}

void rp_visit_rest(rp_visit *visit) {
    visit->deadline = rp_now() + RP_PATIENCE;
    if (!visit->proxied) return;
    rp_limiter_leave(visit->http->limiter, visit->account);
    visit->account = NULL;
}

void rp_visit_allow(rp_visit *visit, size_t size) {
    visit->deadline += (rp_time)size * RP_SECOND / RP_MIN_BYTES_A_SECOND;
}

void rp_visits_shed(rp_http *http, rp_time now) {
    pthread_mutex_lock(&http->visits_lock);
    signal_hangups(http);
    for (int i = 0; i < RP_LENGTH(rp_visit *, &http->visits); i++) {
        rp_visit *visit = RP_ITEMS(rp_visit *, &http->visits)[i];
        if (visit->deadline < now) shutdown(visit->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&http->visits_lock);
}
