// GET /rooms/CODE.svg: a room's link, for a phone's camera. It does not say whether the room
// exists.
#include "http/routes.h"
#include "net/room.h"

#include <qrencode.h>

enum { MARGIN = 4 };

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
    if (!rp_consists_of(request->name, RP_LETTERS_AND_DIGITS "-", RP_TYPED_CODE_SIZE - 1)) {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "that is not a room's code");
    } else if (!rp_request_site_url(request, &link)) {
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
