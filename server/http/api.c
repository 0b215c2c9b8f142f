#include "http/gallery.h"
#include "http/routes.h"

#include <string.h>

enum { DEFAULT_LEADERBOARD_SIZE = 100 };

static void print_page(rp_buffer *body, const rp_query *query, const rp_page *page) {
    rp_buffer_print(body, "{\"matches\":[");
    for (int i = 0; i < page->count; i++) {
        rp_bytes object = rp_page_object(page, i);
        if (i) rp_buffer_append(body, ",", 1);
        rp_buffer_append(body, object.data, object.size);
    }
    char cursor[RP_CURSOR_SIZE];
    if (page->has_more) {
        rp_cursor_print(cursor, query, page->entries[page->count - 1].place);
        rp_buffer_print(body, "],\"next\":\"%s\"}", cursor);
    } else {
        rp_buffer_print(body, "],\"next\":null}");
    }
}

void rp_get_matches(rp_visit *visit) {
    rp_parameters parameters = rp_visit_parameters(visit);
    rp_query query = rp_parameters_query(&parameters);
    if (!rp_visit_accepts(visit, &parameters)) return;
    rp_page page = {0};
    rp_error error;
    bool listed = rp_archive_list(visit->http->config.archive, &query, &page, &error);
    if (rp_found(visit, listed ? RP_FOUND : RP_LOOKUP_FAILED, &error)) {
        rp_buffer body = {0};
        print_page(&body, &query, &page);
        rp_answer_text(visit, RP_JSON, &body);
    }
    rp_buffer_free(&page.text);
}

void rp_get_match(rp_visit *visit) {
    rp_buffer body = {0};
    rp_error error;
    rp_lookup lookup = rp_archive_object(visit->http->config.archive, visit->name, &body, &error);
    if (rp_found(visit, lookup, &error)) rp_answer_text(visit, RP_JSON, &body);
    rp_buffer_free(&body);
}

static void answer_leaderboard(rp_visit *visit, const rp_edition *edition, const char *mode,
                               int limit) {
    rp_error error;
    json_t *entries =
        rp_archive_leaderboard(visit->http->config.archive, edition, mode, limit, &error);
    if (!rp_found(visit, entries ? RP_FOUND : RP_LOOKUP_FAILED, &error)) return;
    rp_answer_json(visit,
                   json_pack("{ss sI ss so}", "game", edition->name, "version",
                             (json_int_t)edition->version, "mode", mode, "entries", entries));
}

void rp_get_leaderboard(rp_visit *visit) {
    rp_parameters parameters = rp_visit_parameters(visit);
    char game[RP_IDENTIFIER_SIZE] = "", mode_name[RP_IDENTIFIER_SIZE] = "";
    int64_t version = 0, limit = DEFAULT_LEADERBOARD_SIZE;
    rp_parameter_identifier(&parameters, "game", game);
    rp_parameter_identifier(&parameters, "mode", mode_name);
    rp_parameter_integer(&parameters, "version", 1, UINT32_MAX, &version);
    rp_parameter_integer(&parameters, "limit", 1, RP_MAX_PAGE_SIZE, &limit);
    if (!rp_visit_accepts(visit, &parameters)) return;

    const rp_catalog *catalog = rp_archive_catalog(visit->http->config.archive);
    const rp_edition *edition = rp_catalog_find(catalog, game, (uint32_t)version);
    const json_t *mode = edition ? rp_edition_mode(edition, mode_name) : NULL;
    if (mode) {
        answer_leaderboard(visit, edition, rp_member_text(mode, "name"), (int)limit);
    } else {
        const char *wrong = edition                             ? "mode"
                            : rp_catalog_find(catalog, game, 0) ? "version"
                                                                : "game";
        rp_answer_error(visit, MHD_HTTP_BAD_REQUEST,
                        "the parameter %s needs one of those in /api/games", wrong);
    }
}

void rp_get_games(rp_visit *visit) {
    const rp_catalog *catalog = rp_archive_catalog(visit->http->config.archive);
    json_t *games = json_array();
    for (int i = 0; i < catalog->count; i++)
        json_array_append(games, catalog->editions[i].description);
    rp_answer_json(visit,
                   json_pack("{so si}", "games", games, "max_upload_bytes", RP_MAX_UPLOAD_SIZE));
}

void rp_get_health(rp_visit *visit) {
    const rp_http_config *config = &visit->http->config;
    rp_error cause;
    if (!config->check_health(config->context, &cause)) {
        rp_answer_error(visit, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", cause.message);
    } else {
        rp_answer_json(visit, json_pack("{ss}", "status", "ok"));
    }
}

void rp_print_metric(rp_buffer *text, const char *name, const char *help, double value) {
    rp_buffer_print(text, "# HELP reprise_%s %s\n# TYPE reprise_%s %s\nreprise_%s %.15g\n", name,
                    help, name, strstr(name, "_total") ? "counter" : "gauge", name, value);
}

void rp_get_metrics(rp_visit *visit) {
    // They count private matches too.
    if (!rp_visit_may_read_metrics(visit)) {
        rp_answer_error(
            visit, MHD_HTTP_FORBIDDEN,
            "metrics are only for a direct request from the server's machine, and for the "
            "addresses in --metrics-from");
        return;
    }
    rp_http *http = visit->http;
    rp_gallery_figures gallery = rp_gallery_figures_now(http->gallery);
    rp_buffer text = {0};
    http->config.print_metrics(http->config.context, &text);
    rp_print_metric(&text, "web_spectators", "Open WebSockets.", gallery.spectators);
    rp_print_metric(&text, "web_messages_total", "Messages sent to them.", gallery.messages);
    rp_print_metric(&text, "web_spectators_shed_total", "Those cut off for not reading.",
                    gallery.shed);
    pthread_mutex_lock(&http->visits_lock);
    int connections = RP_LENGTH(rp_visit *, &http->visits);
    pthread_mutex_unlock(&http->visits_lock);
    rp_print_metric(&text, "http_connections", "Open HTTP connections.", connections);
    rp_print_metric(&text, "http_requests_total", "HTTP requests.", http->requests);
    rp_answer_text(visit, "text/plain; version=0.0.4; charset=utf-8", &text);
}
