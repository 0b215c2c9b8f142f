#include "http/site.h"

#include <string.h>

enum { MAX_HOST_LENGTH = 260 };

bool rp_consists_of(const char *text, const char *allowed, size_t max_length) {
    return text && text[0] && !text[strspn(text, allowed)] && strlen(text) <= max_length;
}

const char *rp_site_root(const char *public_url) {
    if (!public_url) return "";
    const char *host = strstr(public_url, "://") + strlen("://");
    return host + strcspn(host, "/");
}

const char *rp_site_path(const rp_http *http, const char *path) {
    char root[RP_ORIGIN_SIZE];
    rp_copy_text(root, sizeof root, http->root);
    const size_t length = MHD_http_unescape(root); // As `path` has been.
    if (strncmp(path, root, length) != 0) return path;
    return !path[length] ? "/" : path[length] == '/' ? path + length : path;
}

const char *rp_site_title(const rp_http *http) {
    return http->config.title ? http->config.title : "Reprise";
}

bool rp_request_site_url(const rp_http_request *request, rp_buffer *url) {
    const char *public_url = request->http->config.public_url;
    const char *host = rp_http_header(request, "Host");
    const char *scheme = rp_http_header(request, "X-Forwarded-Proto");
    if (public_url) {
        rp_buffer_print(url, "%s", public_url);
        return true;
    }
    if (!rp_consists_of(host, RP_LETTERS_AND_DIGITS ".-_:[]", MAX_HOST_LENGTH)) return false;
    const bool secure = scheme && strcasecmp(scheme, "https") == 0;
    rp_buffer_print(url, "%s://%s", secure ? "https" : "http", host);
    return true;
}

void rp_print_html(rp_buffer *html, const char *text) {
    for (; *text; text++) {
        rp_buffer_print(html, strchr("&<>\"'", *text) ? "&#%d;" : "%c", *text);
    }
}

static bool take_prefix(rp_bytes *text, const char *prefix) {
    const size_t length = strlen(prefix);
    if (text->size < length || memcmp(text->data, prefix, length) != 0) return false;
    *text = (rp_bytes){text->data + length, text->size - length};
    return true;
}

void rp_site_fill(const rp_http *http, rp_bytes page, rp_buffer *html) {
    while (page.size) {
        if (take_prefix(&page, "{{root}}")) {
            rp_print_html(html, http->root);
        } else if (take_prefix(&page, "{{site}}")) {
            rp_print_html(html, rp_site_title(http));
        } else {
            const uint8_t *brace = memchr(page.data + 1, '{', page.size - 1);
            const size_t size = brace ? (size_t)(brace - page.data) : page.size;
            rp_buffer_append(html, page.data, size);
            page = (rp_bytes){page.data + size, page.size - size};
        }
    }
}
