#include "http/upgrade.h"

#include "http/response.h"
#include "http/web_spectators.h"
#include "links/relay.h"

#include <fcntl.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <string.h>

enum { KEY_LENGTH = 24 };

static void add_accept_header(rp_response *response, const char *key) {
    static const char protocol_id[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    struct sha1_ctx hash;
    uint8_t digest[SHA1_DIGEST_SIZE];
    char proof[BASE64_ENCODE_RAW_LENGTH(sizeof digest) + 1] = "";
    sha1_init(&hash);
    sha1_update(&hash, KEY_LENGTH, (const uint8_t *)key);
    sha1_update(&hash, strlen(protocol_id), (const uint8_t *)protocol_id);
    sha1_digest(&hash, sizeof digest, digest);
    base64_encode_raw(proof, sizeof digest, digest);
    MHD_add_response_header(response, "Sec-WebSocket-Accept", proof);
}

/// The taker gets a copy of the socket, so that libmicrohttpd can free its own connection, which is
/// many times the size of a spectator or a player.
static void hand_over(void *context, struct MHD_Connection *connection, void *unused,
                      const char *early, size_t early_size, MHD_socket socket,
                      struct MHD_UpgradeResponseHandle *handle) {
    (void)connection, (void)unused, (void)early, (void)early_size;
    rp_http_request *request = context;
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0) {
        request->deadline = INT64_MAX;
        request->take_socket(request, copy);
    }
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

static bool has_header(const rp_http_request *request, const char *name, const char *value) {
    const char *given = rp_http_header(request, name);
    return given && strcasecmp(given, value) == 0;
}

static int count_sockets(const rp_http *http) {
    const rp_web_hosts *hosts = http->config.hosts;
    return rp_web_spectators_count(http->spectators) + rp_link_relay_socket_count(http->relay) +
           (hosts ? rp_web_hosts_link_count(hosts) : 0);
}

void rp_http_upgrade(rp_http_request *request, rp_socket_taker *take) {
    const char *key = rp_http_header(request, "Sec-WebSocket-Key");
    if (!has_header(request, "Upgrade", "websocket") ||
        !has_header(request, "Sec-WebSocket-Version", "13") || !key || strlen(key) != KEY_LENGTH) {
        rp_response *response = rp_error_response("this is a WebSocket; open it as one");
        MHD_add_response_header(response, "Upgrade", "websocket");
        MHD_add_response_header(response, "Sec-WebSocket-Version", "13");
        rp_respond(request, MHD_HTTP_UPGRADE_REQUIRED, response);
    } else if (request->is_http_1_0) {
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST,
                         "a WebSocket needs HTTP/1.1; in nginx, set proxy_http_version 1.1");
    } else if (count_sockets(request->http) >= request->http->max_websockets) {
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server has its limit of %d WebSockets",
                         request->http->max_websockets);
    } else {
        request->take_socket = take;
        rp_response *response = MHD_create_response_for_upgrade(hand_over, request);
        MHD_add_response_header(response, "Upgrade", "websocket");
        add_accept_header(response, key);
        rp_respond(request, MHD_HTTP_SWITCHING_PROTOCOLS, response);
    }
}

static void give_to_relay(rp_http_request *request, int socket) {
    const rp_listed_server *server = &request->relay_to;
    const struct in6_addr visitor = rp_http_visitor(request);
    char address[INET6_ADDRSTRLEN];
    rp_host_port place;
    rp_host_port_parse(server->name, &place, &(rp_error){""});
    rp_buffer head = {0};
    rp_buffer_print(&head,
                    "GET %s HTTP/1.1\r\nHost: %s\r\n"
                    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
                    "X-Forwarded-For: %s\r\n" RP_RELAY_HEADER ": %s\r\n\r\n",
                    request->relay_target, server->name,
                    inet_ntop(AF_INET6, &visitor, address, sizeof address), server->token);
    rp_link_relay_add(request->http->relay, socket, &place, (const char *)head.data);
    rp_buffer_free(&head);
}

void rp_http_relay(rp_http_request *request) {
    rp_http_upgrade(request, give_to_relay);
}
