#include "http/routes.h"

#include "http/origins.h"

#include <string.h>

static void no_such_call(rp_http_request *request) {
    rp_respond_error(request, MHD_HTTP_NOT_FOUND, "there is no such call; see /api/openapi.json");
}

static void refuse_method(rp_http_request *request) {
    if (rp_answer_preflight(request)) return;
    rp_response *response = rp_error_response("this method is not allowed here");
    MHD_add_response_header(response, "Allow", request->route->argument);
    rp_respond(request, MHD_HTTP_METHOD_NOT_ALLOWED, response);
}

/// The first that fits is taken. GET stands for HEAD too, and NULL for any method.
static const rp_route routes[] = {
    {"GET", "/matches/*.rpl", rp_get_replay, 1},
    {"GET", "/matches/*.png", rp_get_preview, 1},
    {"GET", "/api/matches", rp_get_matches, 1},
    {"POST", "/api/matches", rp_post_replay, RP_COSTLY_REQUEST},
    {NULL, "/api/matches", refuse_method, 1, "GET, HEAD, POST"},
    {"HEAD", "/api/matches.csv", rp_get_csv, 1},
    {"GET", "/api/matches.csv", rp_get_csv, RP_COSTLY_REQUEST},
    {"GET", "/api/matches/*/live", rp_get_live_stream, 1},
    {"GET", "/api/matches/*", rp_get_match, 1},
    {"GET", "/api/watch", rp_get_watch, 1},
    {"GET", "/api/leaderboard", rp_get_leaderboard, 1},
    {"GET", "/api/ratings", rp_get_ratings, 1},
    {"GET", "/api/ratings/*", rp_get_rating_history, 1},
    {"GET", "/api/players/*", rp_get_player, 1},
    {"GET", "/api/rooms", rp_get_rooms, 1},
    {"POST", "/api/rooms", rp_post_room, 1},
    {NULL, "/api/rooms", refuse_method, 1, "GET, HEAD, POST"},
    {"GET", "/api/rooms/*", rp_get_room, 1},
    {"DELETE", "/api/rooms/*", rp_delete_room, 1},
    {NULL, "/api/rooms/*", refuse_method, 1, "GET, HEAD, DELETE"},
    {"GET", "/api/events/*", rp_get_event, 1},
    {"GET", "/api/games", rp_get_games, 1},
    {"GET", "/api/play", rp_get_play_socket, 1},
    {"GET", "/api/openapi.json", rp_get_api_description, 1},
    {"GET", "/api/*", no_such_call, 1},
    {"GET", "/healthz", rp_get_health, 1},
    {"GET", "/metrics", rp_get_metrics, 1},
    {"GET", "/static/*", rp_get_static_file, 1},
    {"GET", "/builds/*.wasm", rp_get_build, 1},
    {"GET", "/rooms/*.svg", rp_get_qr_code, 1},
    {"GET", "/", rp_get_page, 1, "home.html"},
    {"GET", "/matches", rp_get_page, 1, "matches.html"},
    {"GET", "/rooms/*", rp_get_page, 1, "room.html"},
    {"GET", "/players/*", rp_get_page, 1, "matches.html"},
    {"GET", "/events/*", rp_get_page, 1, "event.html"},
    {"GET", "/live", rp_get_page, 1, "live.html"},
    {"GET", "/leaderboards", rp_get_page, 1, "leaderboards.html"},
    {"GET", "/matches/*", rp_get_match_page, 1},
    {"GET", "/watch", rp_get_watch_page, 1},
    {"GET", "/play", rp_get_play_page, 1},
    {"GET", "/play/*", rp_get_play_page, 1},
    {"GET", "*", rp_get_page, 1, "missing.html"},
    {NULL, "*", refuse_method, 1, "GET, HEAD"},
};

static bool fits_method(const rp_route *route, const char *method) {
    return !route->method || strcmp(route->method, method) == 0 ||
           (strcmp(route->method, "GET") == 0 && strcmp(method, "HEAD") == 0);
}

static bool fits_path(const rp_route *route, const char *path, rp_http_request *request) {
    const char *star = strchr(route->path, '*');
    if (!star) return strcmp(route->path, path) == 0;
    size_t before = (size_t)(star - route->path), after = strlen(star + 1), length = strlen(path);
    if (length < before + after || strncmp(path, route->path, before) != 0 ||
        strcmp(path + length - after, star + 1) != 0) {
        return false;
    }
    size_t size = (size_t)rp_min(length - before - after, sizeof request->name - 1);
    memcpy(request->name, path + before, size);
    request->name[size] = '\0';
    return true;
}

static const rp_route *find_route(rp_http_request *request, const char *method, const char *path) {
    const rp_route *route = routes;
    request->name[0] = '\0';
    while (!fits_method(route, method) || !fits_path(route, path, request)) route++;
    return route;
}

/// A proxy may pass on the site's root or take it off, and other nodes and monitors leave it out.
const rp_route *rp_route_find(rp_http_request *request, const char *method, const char *path) {
    const char *within = rp_site_path(request->http, path);
    const rp_route *route = find_route(request, method, within);
    const bool is_missing = route->handler == rp_get_page && strcmp(route->path, "*") == 0;
    return is_missing ? find_route(request, method, path) : route;
}

static enum MHD_Result add_parameter(void *parameters, enum MHD_ValueKind kind, const char *name,
                                     size_t name_size, const char *value, size_t value_size) {
    (void)kind, (void)name_size;
    rp_parameters_add(parameters, name, value, value_size);
    return MHD_YES;
}

rp_parameters rp_http_parameters(const rp_http_request *request) {
    rp_parameters parameters = {0};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, add_parameter,
                                &parameters);
    return parameters;
}

bool rp_http_check_parameters(rp_http_request *request, rp_parameters *parameters) {
    if (rp_parameters_finish(parameters)) return true;
    rp_respond_error(request, MHD_HTTP_BAD_REQUEST, "%s", parameters->error.message);
    return false;
}
