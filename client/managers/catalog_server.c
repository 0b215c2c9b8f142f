// The matches in a server's archive, a page at a time through its HTTP API.
#include "core/host_port.h"
#include "managers/catalog.h"
#include "managers/download.h"
#include "net/room.h"

#include <curl/curl.h>
#include <jansson.h>
#include <time.h>

enum { PAGE_SIZE = 120, MAX_ANSWER_SIZE = 16 << 20 };

static const char *const sort_names[RP_SORT_KEY_COUNT] = {
    [RP_SORT_DATE] = "started_at", [RP_SORT_SCORE] = "score", [RP_SORT_LENGTH] = "ticks"};

typedef struct server_catalog {
    rp_bus *bus;
    rp_text server;
    rp_replay_query query;
    rp_download *download;
    rp_buffer entries;
    rp_text cursor; ///< Where the next page begins, escaped; empty if there is none.
} server_catalog;

bool rp_server_sorts_by(rp_sort_key key) {
    return sort_names[key];
}

rp_path rp_server_url(const char *server, const char *path) {
    rp_host_port address;
    bool lacks_port = rp_host_port_parse(server, &address, &(rp_error){""}) && !address.port;
    return lacks_port ? rp_path_of("http://%s:%d%s", server, RP_DEFAULT_PORT, path)
                      : rp_path_of("http://%s%s", server, path);
}

static void request_page(server_catalog *self) {
    const rp_replay_query *query = &self->query;
    rp_buffer path = {0};
    rp_buffer_print(&path, "/api/matches?limit=%d&sort=%s&order=%s", PAGE_SIZE,
                    sort_names[query->key], query->ascending ? "asc" : "desc");
    if (query->game[0]) rp_buffer_print(&path, "&game=%s", query->game);
    if (self->cursor.text[0]) rp_buffer_print(&path, "&cursor=%s", self->cursor.text);
    self->download = rp_download_start(rp_server_url(self->server.text, (char *)path.data).text,
                                       MAX_ANSWER_SIZE);
    rp_buffer_free(&path);
}

static void handle(void *component, const rp_event *event) {
    server_catalog *self = component;
    const rp_replay_query *query = event->data;
    bool wants_more = self->query.on_server && query->number == self->query.number;
    if (!wants_more) {
        rp_download_free(self->download);
        self->download = NULL;
        self->entries.size = 0;
        self->cursor.text[0] = '\0';
        self->query = *query;
    }
    if (query->on_server && !self->download && (!wants_more || self->cursor.text[0])) {
        request_page(self);
    }
}

static uint64_t parse_date(const char *text) {
    struct tm date = {0};
    if (SDL_sscanf(text, "%4d-%2d-%2dT%2d:%2d:%2d", &date.tm_year, &date.tm_mon, &date.tm_mday,
                   &date.tm_hour, &date.tm_min, &date.tm_sec) != 6) {
        return 0;
    }
    date.tm_year -= 1900;
    date.tm_mon--;
    return (uint64_t)timegm(&date);
}

static bool add_entry(server_catalog *self, json_t *match) {
    const char *id, *game, *mode, *status, *started_at;
    int version, ticks, tick_rate = 60;
    json_t *players, *player;
    if (json_unpack(match, "{ss ss ss ss ss si si s?i so}", "id", &id, "game", &game, "mode", &mode,
                    "status", &status, "started_at", &started_at, "version", &version, "ticks",
                    &ticks, "tick_rate", &tick_rate, "players", &players) != 0 ||
        !rp_is_match_id(id)) {
        return false;
    }
    rp_replay_entry entry = {.state = RP_ENTRY_KNOWN,
                             .started_at = parse_date(started_at),
                             .version = version,
                             .ticks = ticks,
                             .tick_rate = tick_rate,
                             .score = (int32_t)json_integer_value(json_object_get(match, "score"))};
    rp_copy_text(entry.name, sizeof entry.name, id);
    rp_copy_text(entry.game, sizeof entry.game, game);
    rp_copy_text(entry.mode, sizeof entry.mode, mode);
    while (entry.status < RP_STATUS_INTERRUPTED &&
           strcmp(rp_status_name(entry.status), status) != 0) {
        entry.status++;
    }
    size_t index;
    json_array_foreach(players, index, player) {
        const char *name = json_string_value(json_object_get(player, "name"));
        if (name) rp_replay_entry_add_player(&entry, name);
    }
    rp_buffer_append(&self->entries, &entry, sizeof entry);
    return true;
}

static bool take_page(server_catalog *self, rp_error *error) {
    rp_bytes body;
    self->cursor.text[0] = '\0';
    if (!rp_download_result(self->download, &body, error)) return false;
    json_t *page = json_loadb((const char *)body.data, body.size, 0, NULL);
    json_t *matches = json_object_get(page, "matches"), *match;
    bool understood = json_is_array(matches);
    size_t index;
    json_array_foreach(matches, index, match) understood &= add_entry(self, match);
    const char *next = json_string_value(json_object_get(page, "next"));
    char *escaped = next ? curl_easy_escape(NULL, next, 0) : NULL;
    if (escaped) self->cursor = rp_text_of("%s", escaped);
    curl_free(escaped);
    json_decref(page);
    return understood ||
           rp_fail(error, "%s does not answer as a Reprise server", self->server.text);
}

static rp_time work(void *component, rp_time now) {
    server_catalog *self = component;
    if (!self->download) return RP_NEVER;
    if (!rp_download_continue(self->download)) return now;
    rp_error error;
    bool taken = take_page(self, &error);
    rp_download_free(self->download);
    self->download = NULL;

    rp_replay_list *listing =
        rp_replay_list_create(&self->query, RP_LENGTH(rp_replay_entry, &self->entries));
    if (listing->count) memcpy(listing->entries, self->entries.data, self->entries.size);
    listing->has_more = self->cursor.text[0];
    if (!taken) listing->problem = error;
    if (!taken && listing->count) rp_emit_fault(self->bus, "%s", error.message);
    rp_emit_replay_list(self->bus, listing);
    return RP_NEVER;
}

static void finish(void *component) {
    server_catalog *self = component;
    rp_download_free(self->download);
    rp_buffer_free(&self->entries);
    free(self);
}

void rp_add_server_catalog(rp_manager *catalog, const char *server) {
    server_catalog *self = RP_NEW(server_catalog);
    *self = (server_catalog){rp_manager_bus(catalog), rp_text_of("%s", server)};
    rp_manager_add(catalog, (rp_component){self, RP_ON(QUERY), handle, work, .finish = finish});
}
