#include "http/routes.h"
#include "http/web_spectators.h"
#include "net/code.h"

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
        rp_cursor_print(cursor, query, page);
        rp_buffer_print(body, "],\"next\":\"%s\"}", cursor);
    } else {
        rp_buffer_print(body, "],\"next\":null}");
    }
}

void rp_get_matches(rp_http_request *request) {
    rp_parameters parameters = rp_http_parameters(request);
    rp_query query = rp_parameters_query(&parameters);
    if (!rp_http_check_parameters(request, &parameters)) return;
    rp_page page = {0};
    rp_error error;
    bool listed = rp_archive_list(request->http->config.archive, &query, &page, &error);
    if (rp_http_found(request, listed ? RP_FOUND : RP_LOOKUP_FAILED, &error)) {
        rp_buffer body = {0};
        print_page(&body, &query, &page);
        rp_respond_text(request, RP_JSON, &body);
    }
    rp_buffer_free(&page.text);
}

void rp_get_match(rp_http_request *request) {
    rp_buffer body = {0};
    rp_error error;
    rp_lookup lookup =
        rp_archive_object(request->http->config.archive, request->name, &body, &error);
    if (rp_http_found(request, lookup, &error)) rp_respond_text(request, RP_JSON, &body);
    rp_buffer_free(&body);
}

static void send_leaderboard(rp_http_request *request, const rp_board_query *query) {
    rp_error error;
    json_t *entries;
    rp_board_cursor next;
    rp_lookup lookup =
        rp_archive_leaderboard(request->http->config.archive, query, &entries, &next, &error);
    if (rp_http_found(request, lookup, &error)) {
        char cursor[RP_CURSOR_SIZE];
        rp_board_cursor_print(cursor, &next);
        rp_respond_json(request,
                        json_pack("{ss sI ss sO ss?}", "game", query->game_version->name, "version",
                                  (json_int_t)query->game_version->version, "mode", query->mode,
                                  "entries", entries, "next", next.match ? cursor : NULL));
    }
    json_decref(entries);
}

void rp_get_leaderboard(rp_http_request *request) {
    rp_parameters parameters = rp_http_parameters(request);
    char game[RP_IDENTIFIER_SIZE] = "", mode_name[RP_IDENTIFIER_SIZE] = "";
    int64_t version = 0, limit = DEFAULT_LEADERBOARD_SIZE;
    rp_parameter_identifier(&parameters, "game", game);
    rp_parameter_identifier(&parameters, "mode", mode_name);
    rp_parameter_integer(&parameters, "version", 1, UINT32_MAX, &version);
    rp_parameter_integer(&parameters, "limit", 1, RP_MAX_PAGE_SIZE, &limit);
    rp_board_query query = {.limit = (int)limit};
    char around[RP_FOLDED_NAME_SIZE];
    rp_parameters_board_place(&parameters, &query, around);
    if (!rp_http_check_parameters(request, &parameters)) return;

    const rp_catalog *catalog = rp_archive_catalog(request->http->config.archive);
    const rp_game_version *game_version = rp_catalog_find(catalog, game, (uint32_t)version);
    const json_t *mode = game_version ? rp_game_version_mode(game_version, mode_name) : NULL;
    if (mode) {
        query.game_version = game_version;
        query.mode = rp_member_text(mode, "name");
        send_leaderboard(request, &query);
    } else {
        const char *wrong = game_version                        ? "mode"
                            : rp_catalog_find(catalog, game, 0) ? "version"
                                                                : "game";
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST,
                         "the parameter %s needs one of those in /api/games", wrong);
    }
}

void rp_get_player(rp_http_request *request) {
    json_t *player = NULL;
    rp_error error;
    rp_lookup lookup =
        rp_archive_player(request->http->config.archive, request->name, &player, &error);
    if (rp_http_found(request, lookup, &error)) rp_respond_json(request, json_incref(player));
    json_decref(player);
}

void rp_get_rooms(rp_http_request *request) {
    json_t *rooms = rp_directory_json(request->http->config.directory, false);
    rp_respond_json(request, json_pack("{so}", "rooms", rooms));
}

void rp_get_room(rp_http_request *request) {
    json_t *room = rp_directory_room_json(request->http->config.directory,
                                          rp_typed_code_of(request->name).text);
    if (room) {
        rp_respond_json(request, room);
    } else {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "there is no such room");
    }
}

void rp_get_games(rp_http_request *request) {
    const rp_catalog *catalog = rp_archive_catalog(request->http->config.archive);
    json_t *games = json_array();
    for (int i = 0; i < catalog->count; i++)
        json_array_append(games, catalog->game_versions[i].description);
    rp_respond_json(request,
                    json_pack("{so si}", "games", games, "max_upload_bytes", RP_MAX_UPLOAD_SIZE));
}

void rp_get_health(rp_http_request *request) {
    const rp_http_config *config = &request->http->config;
    rp_error cause;
    if (!config->check_health(config->context, &cause)) {
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", cause.message);
    } else {
        rp_respond_json(request, json_pack("{ss}", "status", "ok"));
    }
}

void rp_print_metric(rp_buffer *text, const char *name, const char *help, double value) {
    rp_buffer_print(text, "# HELP reprise_%s %s\n# TYPE reprise_%s %s\nreprise_%s %.15g\n", name,
                    help, name, strstr(name, "_total") ? "counter" : "gauge", name, value);
}

void rp_get_metrics(rp_http_request *request) {
    // They count private matches too.
    if (!rp_http_may_read_metrics(request)) {
        rp_respond_error(
            request, MHD_HTTP_FORBIDDEN,
            "metrics are only for a direct request from the server's machine, and for the "
            "addresses in --metrics-from");
        return;
    }
    rp_http *http = request->http;
    rp_buffer text = {0};
    http->config.print_metrics(http->config.context, &text);
    rp_web_spectators_print_metrics(http->spectators, &text);
    pthread_mutex_lock(&http->connections_lock);
    int connections = RP_LENGTH(rp_http_request *, &http->connections);
    pthread_mutex_unlock(&http->connections_lock);
    rp_print_metric(&text, "http_connections", "Open HTTP connections.", connections);
    rp_print_metric(&text, "http_requests_total", "HTTP requests.", http->requests);
    rp_respond_text(request, "text/plain; version=0.0.4; charset=utf-8", &text);
}
