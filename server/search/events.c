#include "search/events.h"

#include "core/map.h"
#include "model/object.h"
#include "storage/players.h"

typedef struct standing {
    rp_player_id owner;
    bool is_player; ///< And not one of the server's bots.
    char name[RP_NAME_SIZE];
    int64_t last_match; ///< One player can have two seats.
    int series_won, wins, draws, losses;
} standing;

static standing *standing_of(rp_map *standings, const json_t *match, const json_t *seat) {
    const rp_player_id owner = rp_seat_owner(match, seat);
    standing *found = rp_map_find(standings, owner.text);
    if (!found) {
        found = RP_NEW(standing);
        *found = (standing){owner, json_is_string(json_object_get(seat, "id"))};
        rp_map_add(standings, found);
    }
    rp_copy_text(found->name, sizeof found->name, rp_member_text(seat, "name"));
    return found;
}

static bool came_first(const json_t *seat) {
    return rp_member_int(seat, "place") == 1 && !json_is_true(json_object_get(seat, "left"));
}

/// As in a series: a match that everyone wins is a draw, and one that nobody saw through is void.
static void count_match(rp_map *standings, int64_t key, const json_t *match) {
    const json_t *seats = json_object_get(match, "players");
    size_t winners = 0;
    for (size_t i = 0; i < json_array_size(seats); i++)
        winners += came_first(json_array_get(seats, i));
    if (!winners || json_object_get(match, "disqualified") ||
        strcmp(rp_member_text(match, "status"), "interrupted") == 0) {
        return;
    }
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const json_t *seat = json_array_get(seats, i);
        standing *own = standing_of(standings, match, seat);
        if (own->last_match == key) continue;
        own->last_match = key;
        own->series_won += json_is_true(json_object_get(seat, "won_series"));
        ++*(!came_first(seat)                  ? &own->losses
            : winners < json_array_size(seats) ? &own->wins
                                               : &own->draws);
    }
}

static int compare_results(const standing *a, const standing *b) {
    return a->series_won != b->series_won ? b->series_won - a->series_won
           : a->wins != b->wins           ? b->wins - a->wins
           : a->draws != b->draws         ? b->draws - a->draws
                                          : a->losses - b->losses;
}

static int compare_rows(const void *first, const void *second) {
    const standing *a = first, *b = second;
    const int order = compare_results(a, b);
    return order ? order : strcmp(a->name, b->name);
}

/// Empties the map.
static json_t *take_rows(rp_db *db, rp_map *standings) {
    const int count = standings->count;
    standing *sorted = rp_allocate((size_t)count + 1, sizeof *sorted);
    for (int i = 0; i < count; i++) {
        sorted[i] = *(standing *)rp_map_at(standings, i);
        free(rp_map_at(standings, i));
        const char *new_name = rp_players_new_name(db, sorted[i].owner);
        if (new_name) rp_copy_text(sorted[i].name, RP_NAME_SIZE, new_name);
    }
    rp_map_free(standings);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_rows);
    json_t *rows = json_array();
    for (int i = 0, place = 1; i < count; i++) {
        const standing *own = &sorted[i];
        if (i && compare_results(own - 1, own)) place = i + 1;
        json_array_append_new(
            rows, json_pack("{si ss? ss si si si si si}", "place", place, "id",
                            own->is_player ? own->owner.text : NULL, "name", own->name, "matches",
                            own->wins + own->draws + own->losses, "wins", own->wins, "draws",
                            own->draws, "losses", own->losses, "series_won", own->series_won));
    }
    free(sorted);
    return rows;
}

json_t *rp_event_standings(rp_db *db, const char *name) {
    json_t *event = json_pack("{ss}", "name", name);
    rp_map standings = {0};
    json_int_t count = 0;
    rp_rows rows = rp_db_query(
        db, "SELECT key, object FROM matches WHERE event = ? AND +key > 0 ORDER BY dated, key",
        rp_int(rp_event_key_of(name)));
    while (rp_rows_next(rows)) {
        json_t *match = rp_rows_json(rows, 1);
        if (!count++) json_object_set(event, "name", json_object_get(match, "event"));
        count_match(&standings, rp_rows_int(rows, 0), match);
        json_decref(match);
    }
    json_object_update_new(
        event, json_pack("{sI so}", "matches", count, "standings", take_rows(db, &standings)));
    return event;
}
