// The pages, what they load, and the games' builds: compressed once, and then sent from the cache.
#include "core/hash.h"
#include "description.h"
#include "format/name.h"
#include "http/routes.h"
#include "pages/pages.h"

#include <inttypes.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

static const char policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self';"
    " font-src 'self'; connect-src 'self'; base-uri 'self'; form-action 'self';"
    " frame-ancestors 'self'";

static const char *type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", RP_JSON},
        {".svg", "image/svg+xml"},
        {".ttf", "font/ttf"},
        {".wasm", "application/wasm"},
    };
    const char *suffix = strrchr(name, '.');
    for (int i = 0; suffix && i < RP_COUNT(types); i++) {
        if (strcmp(suffix, types[i][0]) == 0) return types[i][1];
    }
    return "application/octet-stream";
}

static void gzip(rp_bytes plain, rp_buffer *packed) {
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };
    z_stream stream = {.next_in = plain.data, .avail_in = (uInt)plain.size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        abort();
    }
    stream.avail_out = (uInt)deflateBound(&stream, plain.size);
    stream.next_out = rp_buffer_extend(packed, stream.avail_out);
    deflate(&stream, Z_FINISH);
    packed->size = stream.total_out;
    deflateEnd(&stream);
}

typedef struct variant {
    bool gzipped;
    char key[160]; ///< In the cache: "gzip/" or "plain/", and the file's name.
} variant;

static variant choose_variant(const rp_http_request *request, const char *name,
                              const char *suffix) {
    const char *accepted = rp_http_header(request, "Accept-Encoding");
    const char *mention = accepted ? strstr(accepted, "gzip") : NULL;
    double weight = 1;
    if (mention) sscanf(mention, "gzip ; q = %lf", &weight);
    variant chosen = {mention && weight > 0};
    snprintf(chosen.key, sizeof chosen.key, "%s/%s%s", chosen.gzipped ? "gzip" : "plain", name,
             suffix);
    return chosen;
}

static void send_new(rp_http_request *request, unsigned status, const variant *chosen,
                     rp_bytes contents, const char *caching) {
    rp_buffer body = {0};
    if (chosen->gzipped) {
        gzip(contents, &body);
    } else {
        rp_buffer_append(&body, contents.data, contents.size);
    }
    size_t size = body.size;
    uint64_t hash = rp_hash(body.data, body.size);
    rp_response *response = rp_response_within_limit(request, &body);
    if (!response) return;
    rp_add_content_headers(response, type_of(chosen->key), caching);
    rp_add_header(response, "ETag", "\"%016" PRIx64 "\"", hash);
    MHD_add_response_header(response, "Vary", "Accept-Encoding");
    if (chosen->gzipped) MHD_add_response_header(response, "Content-Encoding", "gzip");
    MHD_add_response_header(response, "Content-Security-Policy", policy);
    MHD_add_response_header(response, "Referrer-Policy", "same-origin"); // A path can be private.
    rp_cache_send_and_keep(request, status, chosen->key, 0, response, size);
}

static void send_asset(rp_http_request *request, unsigned status, const rp_asset *const *assets,
                       const char *name) {
    variant chosen = choose_variant(request, name, "");
    while (*assets && strcmp((*assets)->name, name) != 0) assets++;
    if (!*assets) {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "there is no such file");
    } else if (!rp_cache_send(request, status, chosen.key, 0)) {
        const rp_bytes contents = {(*assets)->bytes, (*assets)->size};
        rp_buffer page = {0};
        if (strstr(name, ".html")) rp_site_fill(request->http, contents, &page);
        send_new(request, status, &chosen, page.size ? rp_buffer_bytes(&page) : contents,
                 "no-cache");
        rp_buffer_free(&page);
    }
}

/// The same page goes with a 404, and its script shows the error.
static void send_page(rp_http_request *request, const char *name, bool found) {
    send_asset(request, found ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, rp_pages, name);
}

/// The route that takes any path has the page for a 404. A query makes the front page a bookmark of
/// the table, which then has the page to itself.
void rp_get_page(rp_http_request *request) {
    const rp_route *route = request->route;
    const bool is_bookmark =
        strcmp(route->path, "/") == 0 &&
        MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, NULL, NULL) > 0;
    send_page(request, is_bookmark ? "matches.html" : route->argument,
              strcmp(route->path, "*") != 0);
}

void rp_get_match_page(rp_http_request *request) {
    rp_replay_reader source;
    rp_lookup lookup = rp_replay_reader_open(&source, request->http->config.archive, request->name,
                                             false, &(rp_error){""});
    rp_replay_reader_close(&source);
    send_page(request, "match.html", lookup != RP_NOT_FOUND);
}

void rp_get_play_page(rp_http_request *request) {
    const rp_catalog *catalog = rp_archive_catalog(request->http->config.archive);
    char *game = rp_name_fold(request->name);
    bool listing = game && !game[0];
    send_page(request, listing ? "games.html" : "play.html",
              listing || (game && rp_catalog_find(catalog, game, 0)));
    free(game);
}

void rp_get_static_file(rp_http_request *request) {
    send_asset(request, MHD_HTTP_OK, rp_pages, request->name);
}

void rp_get_api_description(rp_http_request *request) {
    send_asset(request, MHD_HTTP_OK, rp_api_description, "openapi.json");
}

void rp_get_build(rp_http_request *request) {
    variant chosen = choose_variant(request, request->name, ".wasm");
    if (rp_cache_send(request, MHD_HTTP_OK, chosen.key, 0)) return;
    rp_buffer wasm = {0};
    rp_error error;
    rp_lookup lookup =
        rp_archive_build(request->http->config.archive, request->name, &wasm, &error);
    if (rp_http_found(request, lookup, &error)) {
        send_new(request, MHD_HTTP_OK, &chosen, rp_buffer_bytes(&wasm),
                 "public, max-age=31536000, immutable");
    }
    rp_buffer_free(&wasm);
}
