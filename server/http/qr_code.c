// GET /rooms/CODE.svg: a room's link, for a phone's camera. It does not say whether the room
// exists.
#include "http/routes.h"
#include "net/room.h"

#include <qrencode.h>
#include <string.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { MARGIN = 4, MAX_HOST_LENGTH = 260 };

static bool consists_of(const char *text, const char *allowed, size_t max_length) {
    return text && text[0] && !text[strspn(text, allowed)] && strlen(text) <= max_length;
}

/// False if the request does not say where the site is.
static bool print_site(const rp_http_request *request, rp_buffer *link) {
    const char *public_url = request->http->config.public_url;
    const char *host = rp_http_header(request, "Host");
    const char *scheme = rp_http_header(request, "X-Forwarded-Proto");
    if (public_url) {
        rp_buffer_print(link, "%s", public_url);
    } else if (consists_of(host, LETTERS_AND_DIGITS ".-_:[]", MAX_HOST_LENGTH)) {
        const bool secure = scheme && strcasecmp(scheme, "https") == 0;
        rp_buffer_print(link, "%s://%s", secure ? "https" : "http", host);
    }
    return link->size;
}

static void print_svg(const QRcode *code, rp_buffer *svg) {
    const int size = code->width + 2 * MARGIN;
    rp_buffer_print(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
                    "shape-rendering=\"crispEdges\"><path fill=\"#fff\" d=\"M0 0h%dv%dH0z\"/>"
                    "<path d=\"",
                    size, size, size, size);
    for (int y = 0; y < code->width; y++) {
        for (int x = 0; x < code->width; x++) {
            const bool dark = code->data[y * code->width + x] & 1;
            if (dark) rp_buffer_print(svg, "M%d %dh1v1h-1z", x + MARGIN, y + MARGIN);
        }
    }
    rp_buffer_print(svg, "\"/></svg>\n");
}

void rp_get_qr_code(rp_http_request *request) {
    rp_buffer link = {0}, svg = {0};
    if (!consists_of(request->name, LETTERS_AND_DIGITS "-", RP_TYPED_CODE_SIZE - 1)) {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "that is not a room's code");
    } else if (!print_site(request, &link)) {
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST, "the Host header does not name a site");
    } else {
        rp_buffer_print(&link, "/rooms/%s", request->name);
        QRcode *code = QRcode_encodeString8bit((const char *)link.data, 0, QR_ECLEVEL_M);
        if (!code) abort(); // The link is far shorter than a code can hold.
        print_svg(code, &svg);
        QRcode_free(code);
        rp_respond_text(request, "image/svg+xml", &svg);
    }
    rp_buffer_free(&link);
}
