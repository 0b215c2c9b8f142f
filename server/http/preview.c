// What a pasted link to a match shows: the tags in its page's head, and GET /matches/ID.png.
#include "http/preview.h"

#include "core/hash.h"
#include "http/jobs.h"
#include "http/routes.h"
#include "preview/card.h"

#include <inttypes.h>
#include <sys/resource.h>

static rp_lookup read_card(const rp_http_request *request, rp_card *card, rp_error *error) {
    rp_archive *archive = request->http->config.archive;
    rp_buffer text = {0};
    const rp_lookup lookup = rp_archive_object(archive, request->name, &text, error);
    if (lookup == RP_FOUND) {
        json_t *match = json_loadb((const char *)text.data, text.size, 0, NULL);
        rp_card_describe(card, match,
                         rp_catalog_find(rp_archive_catalog(archive), rp_member_text(match, "game"),
                                         (uint32_t)rp_member_int(match, "version")),
                         rp_site_title(request->http));
        json_decref(match);
    }
    rp_buffer_free(&text);
    return lookup;
}

/// Leaves `text` empty.
static void print_tag(rp_buffer *head, const char *property, rp_buffer *text) {
    rp_buffer_print(head, "<meta property=\"og:%s\" content=\"", property);
    rp_print_html(head, (char *)text->data);
    rp_buffer_print(head, "\">\n");
    text->size = 0;
}

rp_lookup rp_print_preview_tags(const rp_http_request *request, rp_buffer *head) {
    rp_card card;
    const rp_lookup lookup = read_card(request, &card, &(rp_error){""});
    if (lookup != RP_FOUND) return lookup;
    rp_buffer text = {0};
    rp_buffer_print(&text, "%s", card.title);
    print_tag(head, "title", &text);
    rp_buffer_print(&text, "%s", card.site);
    print_tag(head, "site_name", &text);
    rp_card_summarize(&card, &text);
    print_tag(head, "description", &text);
    for (int is_image = 0; is_image <= 1 && rp_request_site_url(request, &text); is_image++) {
        rp_buffer_print(&text, "/matches/%s%s", request->name, is_image ? ".png" : "");
        print_tag(head, is_image ? "image" : "url", &text);
    }
    rp_buffer_free(&text);
    rp_buffer_print(head,
                    "<meta property=\"og:image:width\" content=\"%d\">\n"
                    "<meta property=\"og:image:height\" content=\"%d\">\n"
                    "<meta property=\"og:type\" content=\"website\">\n"
                    "<meta name=\"twitter:card\" content=\"summary_large_image\">\n%s<title>",
                    RP_CARD_WIDTH, RP_CARD_HEIGHT,
                    card.is_private ? "<meta name=\"robots\" content=\"noindex\">\n" : "");
    rp_print_html(head, card.title);
    rp_buffer_print(head, " · ");
    rp_print_html(head, card.site);
    rp_buffer_print(head, "</title>");
    return RP_FOUND;
}

void rp_draw_preview(rp_http_request *request) {
    rp_http *http = request->http;
    if (!http->fonts) {
        setpriority(PRIO_PROCESS, 0, 5); // Of this thread alone: live matches come first.
        http->fonts = rp_fonts_create(rp_static_file("DejaVuSans.ttf"));
    }
    rp_card_draw(RP_ITEMS(rp_card, &request->job.input), http->fonts, &request->job.output);
}

static void send_picture(rp_http_request *request, const char *key) {
    const rp_card *card = RP_ITEMS(rp_card, &request->job.input);
    const uint64_t hash = rp_hash(card, sizeof *card);
    const size_t size = request->job.output.size;
    rp_response *response = rp_add_content_headers(
        rp_response_of(&request->job.output), "image/png",
        card->live || card->is_private ? RP_NEVER_CACHE : "public, max-age=3600");
    rp_add_header(response, "ETag", "\"%016" PRIx64 "\"", hash);
    rp_cache_send_and_keep(request, MHD_HTTP_OK, key, (int64_t)hash, response, size);
}

void rp_get_preview(rp_http_request *request) {
    char key[RP_CACHE_KEY_SIZE];
    snprintf(key, sizeof key, "png/%.*s", RP_MATCH_ID_LENGTH, request->name);
    rp_card card;
    rp_error error;
    if (request->job.done) {
        send_picture(request, key);
    } else if (rp_http_found(request, read_card(request, &card, &error), &error) &&
               !rp_cache_send(request, MHD_HTTP_OK, key, (int64_t)rp_hash(&card, sizeof card))) {
        rp_jobs_submit(request->http->previews, request, (rp_bytes){(uint8_t *)&card, sizeof card});
    }
}
