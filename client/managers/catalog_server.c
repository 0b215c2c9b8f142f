// The matches in a server's archive, a page at a time through its HTTP API.
#include "managers/catalog.h"
#include "managers/web_api.h"

static const char *const sort_names[RP_SORT_KEY_COUNT] = {
    [RP_SORT_DATE] = "started_at", [RP_SORT_SCORE] = "score", [RP_SORT_LENGTH] = "ticks"};

typedef struct server_catalog {
    rp_bus *bus;
    rp_replay_query query;
    bool asking;
    rp_buffer entries;
    rp_text cursor; ///< Where the next page begins; empty if there is none.
} server_catalog;

bool rp_server_sorts_by(rp_sort_key key) {
    return sort_names[key];
}

static void request_page(server_catalog *self) {
    const rp_replay_query *query = &self->query;
    rp_web_request request = {query->number, {"/api/matches?limit=120"}};
    rp_web_request_add(&request, "sort", sort_names[query->key]);
    rp_web_request_add(&request, "order", query->ascending ? "asc" : "desc");
    rp_web_request_add(&request, "game", query->game);
    rp_web_request_add(&request, "cursor", self->cursor.text);
    RP_EMIT(self->bus, WEB_REQUEST, &request);
    self->asking = true;
}

static void take_query(server_catalog *self, const rp_replay_query *query) {
    bool wants_more = self->query.on_server && query->number == self->query.number;
    if (!wants_more) {
        self->asking = false;
        self->entries.size = 0;
        self->cursor.text[0] = '\0';
        self->query = *query;
    }
    if (query->on_server && !self->asking && (!wants_more || self->cursor.text[0])) {
        request_page(self);
    }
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
                             .started_at = rp_parse_api_time(started_at),
                             .version = version,
                             .ticks = ticks,
                             .tick_rate = tick_rate,
                             .score = rp_json_int(match, "score")};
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

static void take_page(server_catalog *self, const rp_web_answer *answer) {
    if (!self->asking || answer->number != self->query.number) return;
    self->asking = false;
    self->cursor = rp_text_of("%s", rp_json_text(answer->json, "next"));
    json_t *matches = json_object_get(answer->json, "matches"), *match;
    bool understood = json_is_array(matches);
    size_t index;
    json_array_foreach(matches, index, match) understood &= add_entry(self, match);

    rp_replay_list *listing =
        rp_replay_list_create(&self->query, RP_LENGTH(rp_replay_entry, &self->entries));
    if (listing->count) memcpy(listing->entries, self->entries.data, self->entries.size);
    listing->has_more = self->cursor.text[0];
    listing->site = answer->site;
    listing->problem = answer->problem;
    if (answer->json && !understood)
        rp_error_set(&listing->problem, "the server's list is malformed");
    if (!understood && listing->count) rp_emit_fault(self->bus, "%s", listing->problem.message);
    rp_emit_replay_list(self->bus, listing);
}

static void handle(void *component, const rp_event *event) {
    if (event->kind == RP_EVENT_QUERY) take_query(component, event->data);
    if (event->kind == RP_EVENT_WEB_ANSWER) take_page(component, event->data);
}

static void finish(void *component) {
    rp_buffer_free(&((server_catalog *)component)->entries);
    free(component);
}

void rp_add_server_catalog(rp_manager *catalog) {
    server_catalog *self = RP_NEW(server_catalog);
    self->bus = rp_manager_bus(catalog);
    rp_manager_add(
        catalog, (rp_component){self, RP_ON(QUERY) | RP_ON(WEB_ANSWER), handle, .finish = finish});
}
