// GET /api/matches/ID/live: opens a WebSocket, and hands it to the gallery.
#include "core/replay.h"
#include "http/gallery.h"
#include "http/routes.h"

#include <fcntl.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <string.h>
#include <strings.h>

enum { KEY_LENGTH = 24 };

static void add_proof(rp_response *response, const char *key) {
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

/// The gallery gets a copy of the socket, so that libmicrohttpd can free its own connection, which
/// is many times the size of a spectator.
static void hand_over(void *context, struct MHD_Connection *connection, void *request,
                      const char *early, size_t early_size, MHD_socket socket,
                      struct MHD_UpgradeResponseHandle *handle) {
    (void)connection, (void)request, (void)early, (void)early_size;
    rp_visit *visit = context;
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0) {
        visit->deadline = INT64_MAX;
        rp_gallery_admit(visit->http->gallery, copy, visit->name, visit->stream,
                         visit->stream_offset, visit->account);
        visit->stream = (rp_source){0};
        visit->account = NULL;
    }
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

static bool has_header(const rp_visit *visit, const char *name, const char *value) {
    const char *given = rp_visit_header(visit, name);
    return given && strcasecmp(given, value) == 0;
}

void rp_get_live_stream(rp_visit *visit) {
    rp_parameters parameters = rp_visit_parameters(visit);
    int64_t offset = 0, preview = 0;
    rp_parameter_integer(&parameters, "from", 0, RP_MAX_REPLAY_SIZE, &offset);
    rp_parameter_integer(&parameters, "preview", 0, 1, &preview);
    rp_error error;
    rp_archive *archive = visit->http->config.archive;
    if (!rp_visit_accepts(visit, &parameters) ||
        !rp_found(visit, rp_source_open(&visit->stream, archive, visit->name, !preview, &error),
                  &error)) {
        return;
    }
    const char *key = rp_visit_header(visit, "Sec-WebSocket-Key");
    rp_gallery_figures gallery = rp_gallery_figures_now(visit->http->gallery);
    visit->stream_offset = (size_t)offset;
    if (visit->stream_offset > visit->stream.progress.size) {
        rp_answer_error(visit, MHD_HTTP_BAD_REQUEST,
                        "the parameter from is past the replay's %zu bytes",
                        visit->stream.progress.size);
    } else if (!has_header(visit, "Upgrade", "websocket") ||
               !has_header(visit, "Sec-WebSocket-Version", "13") || !key ||
               strlen(key) != KEY_LENGTH) {
        rp_response *response = rp_error_response("this is a WebSocket; open it as one");
        MHD_add_response_header(response, "Upgrade", "websocket");
        MHD_add_response_header(response, "Sec-WebSocket-Version", "13");
        rp_answer(visit, MHD_HTTP_UPGRADE_REQUIRED, response);
    } else if (visit->is_http_1_0) {
        rp_answer_error(visit, MHD_HTTP_BAD_REQUEST,
                        "a WebSocket needs HTTP/1.1; in nginx, set proxy_http_version 1.1");
    } else if (gallery.spectators >= gallery.capacity) {
        rp_answer_error(visit, MHD_HTTP_SERVICE_UNAVAILABLE,
                        "the server has its limit of %d spectators", gallery.capacity);
    } else {
        rp_response *response = MHD_create_response_for_upgrade(hand_over, visit);
        MHD_add_response_header(response, "Upgrade", "websocket");
        add_proof(response, key);
        rp_answer(visit, MHD_HTTP_SWITCHING_PROTOCOLS, response);
    }
}
