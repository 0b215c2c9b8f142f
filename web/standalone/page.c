#include "standalone/page.h"

#include "shell.h"

#include <sodium.h>

static void carry(rp_buffer *page, const char *id, rp_bytes bytes) {
    rp_buffer_print(page, "<script type=\"text/plain\" id=\"%s\">", id);
    size_t room = 2 * bytes.size + 1;
    sodium_bin2hex(rp_buffer_extend(page, room), room, bytes.data, bytes.size);
    page->size--;
    rp_buffer_print(page, "</script>\n");
}

void rp_standalone_page(rp_buffer *page, rp_bytes wasm, rp_bytes replay) {
    rp_buffer_append(page, standalone_html.bytes, standalone_html.size);
    carry(page, "site", (rp_bytes){site_wasm.bytes, site_wasm.size});
    carry(page, "build", wasm);
    carry(page, "replay", replay);
}
