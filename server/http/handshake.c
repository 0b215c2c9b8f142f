// GET /api/matches/ID/live: opens a WebSocket, and hands it to its thread.
#include "core/replay.h"
#include "http/routes.h"
#include "http/web_spectators.h"

#include <fcntl.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <string.h>
#include <strings.h>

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

/// The thread gets a copy of the socket, so that libmicrohttpd can free its own connection, which
/// is many times the size of a spectator.
static void hand_over(void *context, struct MHD_Connection *connection, void *unused,
                      const char *early, size_t early_size, MHD_socket socket,
                      struct MHD_UpgradeResponseHandle *handle) {
    (void)connection, (void)unused, (void)early, (void)early_size;
    rp_http_request *request = context;
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0) {
        request->deadline = INT64_MAX;
        rp_web_spectators_add(request->http->spectators, copy, request->name, request->stream,
                              request->stream_offset, request->usage);
        request->stream = (rp_source){0};
        request->usage = NULL;
    }
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

static bool has_header(const rp_http_request *request, const char *name, const char *value) {
    const char *given = rp_http_header(request, name);
    return given && strcasecmp(given, value) == 0;
}

void rp_get_live_stream(rp_http_request *request) {
    rp_parameters parameters = rp_http_parameters(request);
    int64_t offset = 0, preview = 0;
    rp_parameter_integer(&parameters, "from", 0, RP_MAX_REPLAY_SIZE, &offset);
    rp_parameter_integer(&parameters, "preview", 0, 1, &preview);
    rp_error error;
    rp_archive *archive = request->http->config.archive;
    if (!rp_http_check_parameters(request, &parameters) ||
        !rp_http_found(request,
                       rp_source_open(&request->stream, archive, request->name, !preview, &error),
                       &error)) {
        return;
    }
    const char *key = rp_http_header(request, "Sec-WebSocket-Key");
    rp_web_spectator_stats stats = rp_web_spectators_stats(request->http->spectators);
    request->stream_offset = (size_t)offset;
    if (request->stream_offset > request->stream.progress.size) {
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST,
                         "the parameter from is past the replay's %zu bytes",
                         request->stream.progress.size);
    } else if (!has_header(request, "Upgrade", "websocket") ||
               !has_header(request, "Sec-WebSocket-Version", "13") || !key ||
               strlen(key) != KEY_LENGTH) {
        rp_response *response = rp_error_response("this is a WebSocket; open it as one");
        MHD_add_response_header(response, "Upgrade", "websocket");
        MHD_add_response_header(response, "Sec-WebSocket-Version", "13");
        rp_respond(request, MHD_HTTP_UPGRADE_REQUIRED, response);
    } else if (request->is_http_1_0) {
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST,
                         "a WebSocket needs HTTP/1.1; in nginx, set proxy_http_version 1.1");
    } else if (stats.spectators >= stats.capacity) {
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server has its limit of %d spectators", stats.capacity);
    } else {
        rp_response *response = MHD_create_response_for_upgrade(hand_over, request);
        MHD_add_response_header(response, "Upgrade", "websocket");
        add_accept_header(response, key);
        rp_respond(request, MHD_HTTP_SWITCHING_PROTOCOLS, response);
    }
}
