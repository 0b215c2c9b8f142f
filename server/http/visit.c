#include "http/visit.h"

#include "http/answer.h"

#include <string.h>
#include <strings.h>

/// So many connections past a limit are kept until they can be told why; any more are just cut.
enum { COURTESY = 64 };
static const rp_time courtesy_time = 2 * RP_SECOND;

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
    pthread_mutex_unlock(&http->visits_lock);
    if (visit->excess > COURTESY) shutdown(visit->socket, SHUT_RDWR);
    return visit;
}

static void depart(rp_visit *visit) {
    rp_http *http = visit->http;
    pthread_mutex_lock(&http->visits_lock);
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

static bool is_private_address(const char *text) {
    static const struct {
        uint8_t first, second, prefix_bits;
    } networks[] = {{127, 0, 8}, {10, 0, 8}, {172, 16, 12}, {192, 168, 16}, {100, 64, 10}};
    uint8_t bytes[sizeof(struct in_addr)];
    if (inet_pton(AF_INET, text, bytes) != 1) return false;
    for (int i = 0; i < RP_COUNT(networks); i++) {
        int difference = (bytes[0] ^ networks[i].first) << 8 | (bytes[1] ^ networks[i].second);
        if (difference >> (16 - networks[i].prefix_bits) == 0) return true;
    }
    return false;
}

bool rp_visit_is_from_inside(const rp_visit *visit) {
    return is_private_address(visit->peer) && is_private_address(claimed_address(visit));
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
    for (int i = 0; i < RP_LENGTH(rp_visit *, &http->visits); i++) {
        rp_visit *visit = RP_ITEMS(rp_visit *, &http->visits)[i];
        if (visit->deadline < now) shutdown(visit->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&http->visits_lock);
}
