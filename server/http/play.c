// GET /api/play: a player's WebSocket, which goes to the thread of the host that it names.
#include "http/routes.h"
#include "http/upgrade.h"

#include <string.h>

/// Whether `origin` is the scheme and authority with which `url` begins.
static bool is_origin_of(const char *origin, const char *url) {
    const size_t length = strlen(origin);
    return strstr(origin, "://") && strncasecmp(origin, url, length) == 0 &&
           (!url[length] || url[length] == '/');
}

/// Browsers name the page's origin, and other programs none.
static bool is_from_own_page(const rp_http_request *request) {
    const char *origin = rp_http_header(request, "Origin"), *host = rp_http_header(request, "Host");
    const char *public_url = request->http->config.public_url;
    if (!origin || (public_url && is_origin_of(origin, public_url))) return true;
    const char *authority = strstr(origin, "://");
    return authority && host && strcasecmp(authority + strlen("://"), host) == 0;
}

static void give_to_host(rp_http_request *request, int socket) {
    const struct in6_addr visitor = rp_ip_owner(rp_http_visitor(request));
    rp_web_arrival arrival = {socket};
    memcpy(&arrival.address, &visitor, sizeof arrival.address);
    rp_web_network_admit(request->host, &arrival);
}

static void play_here(rp_http_request *request, int port) {
    const rp_web_hosts *hosts = request->http->config.hosts;
    request->host = hosts ? rp_web_hosts_find(hosts, port) : NULL;
    if (!request->host) {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "this server has no host on port %d", port);
    } else if (rp_web_network_count(request->host) >= RP_MAX_LINKS) {
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the host has its limit of %d players", RP_MAX_LINKS);
    } else {
        rp_http_upgrade(request, give_to_host);
    }
}

void rp_get_play_socket(rp_http_request *request) {
    rp_parameters parameters = rp_http_parameters(request);
    int64_t port = 0;
    rp_parameter_integer(&parameters, "port", 1, UINT16_MAX, &port);
    if (!rp_http_check_parameters(request, &parameters)) return;
    if (!is_from_own_page(request)) {
        rp_respond_error(request, MHD_HTTP_FORBIDDEN,
                         "only this site's own pages may play here; a proxy must pass on the Host "
                         "header with its port, or --public-url must name the site");
    } else {
        play_here(request, (int)port);
    }
}
