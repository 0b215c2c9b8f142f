#include "search/terms.h"

#include "model/unicode.h"

enum { ERA_SECONDS = 1 << 20, BAND_BITS = 5 };

int64_t rp_era_of(int64_t started_at) {
    return started_at / ERA_SECONDS;
}

int64_t rp_band_of(int64_t score) {
    int64_t step = 1;
    while (score / step >= 1 << BAND_BITS || score / step <= -(1 << BAND_BITS)) step *= 2;
    return score / step * step;
}

rp_buffer rp_searched_seats_of(const json_t *object) {
    const json_t *players = json_object_get(object, "players");
    bool has_winner = json_array_size(players) > 1 && !json_object_get(object, "disqualified") &&
                      strcmp(rp_member_text(object, "status"), "finished") == 0;
    rp_buffer seats = {0};
    for (size_t i = 0; i < json_array_size(players); i++) {
        const json_t *player = json_array_get(players, i);
        rp_searched_seat seat = {rp_seat_owner(object, player),
                                 .won = has_winner && rp_member_int(player, "place") == 1 &&
                                        !json_is_true(json_object_get(player, "left"))};
        rp_copy_text(seat.name, sizeof seat.name, rp_member_text(player, "name"));
        rp_buffer_append(&seats, &seat, sizeof seat);
    }
    return seats;
}

char *rp_searched_name(rp_db *db, const rp_searched_seat *seat) {
    const char *new_name = rp_players_new_name(db, seat->owner);
    return rp_name_search_form(new_name ? new_name : seat->name);
}

typedef struct indexed_match {
    rp_db *db;
    int64_t key;
    const int64_t *figures;
    rp_buffer names; ///< In their search form, with a line break before and after each.
    int64_t kind;
    // While a player's term is visited:
    const char *name;
    bool won;
} indexed_match;

static void for_each_suffix(rp_db *db, const char *sql, const char *name, int64_t term) {
    for (const char *suffix = name; suffix && *suffix; suffix++) {
        bool begins_character = (*suffix & 0xc0) != 0x80;
        if (begins_character) rp_db_run(db, sql, rp_text(suffix), rp_int(term));
    }
}

/// Makes a player's term be found by the parts of `name`, or by none if that is NULL.
static void name_term(rp_db *db, int64_t term, const char *name) {
    rp_rows row = rp_db_query(db, "SELECT name FROM shelves WHERE key = ? AND name IS NOT ?",
                              rp_int(term), rp_text(name));
    if (!rp_rows_next(row)) return;
    for_each_suffix(db, "DELETE FROM suffixes WHERE suffix = ? AND shelf = ?", rp_rows_text(row, 0),
                    term);
    for_each_suffix(db, "INSERT OR IGNORE INTO suffixes VALUES (?, ?)", name, term);
    rp_db_run(db, "UPDATE shelves SET name = ? WHERE key = ?", rp_text(name), rp_int(term));
}

static int64_t find_term(rp_db *db, rp_facet facet, rp_value label) {
    return rp_db_number(db, "SELECT key FROM shelves WHERE facet = ? AND label = ?", rp_int(facet),
                        label);
}

/// Counts the listing that the last statement added or removed, if it did.
static void count_listing(const indexed_match *match, int64_t term, int change) {
    rp_db_run(
        match->db,
        "UPDATE shelves SET size = size + changes() * ?1, wins = wins + ?1 * ?2 WHERE key = ?3",
        rp_int(change), rp_int(match->won), rp_int(term));
}

static void add_listing(indexed_match *match, rp_facet facet, rp_value label) {
    rp_db *db = match->db;
    int64_t term = find_term(db, facet, label);
    if (!term) {
        rp_db_run(db, "INSERT INTO shelves (facet, label, size) VALUES (?, ?, 0)", rp_int(facet),
                  label);
        term = sqlite3_last_insert_rowid(db->handle);
        name_term(db, term, match->name);
    }
    if (facet == RP_FACET_KIND) match->kind = term;
    // One player can have two seats.
    rp_db_run(db, "INSERT OR IGNORE INTO listings VALUES (?, ?, ?, ?, ?, ?, ?)", rp_int(term),
              rp_int(match->figures[RP_STARTED_AT]), rp_int(match->key),
              rp_int(match->figures[RP_SCORE]), rp_int(match->figures[RP_TICKS]),
              rp_int(match->kind),
              rp_text(facet <= RP_FACET_KIND ? (char *)match->names.data : NULL));
    count_listing(match, term, 1);
}

static void remove_listing(indexed_match *match, rp_facet facet, rp_value label) {
    rp_db *db = match->db;
    int64_t term = find_term(db, facet, label);
    rp_db_run(db, "DELETE FROM listings WHERE shelf = ? AND started_at = ? AND match = ?",
              rp_int(term), rp_int(match->figures[RP_STARTED_AT]), rp_int(match->key));
    count_listing(match, term, -1);
    if (rp_db_number(db, "SELECT size FROM shelves WHERE key = ?", rp_int(term))) return;
    name_term(db, term, NULL);
    rp_db_run(db, "DELETE FROM shelves WHERE key = ?", rp_int(term));
    rp_db_run(db, "DELETE FROM stale_shelves WHERE shelf = ?", rp_int(term));
}

static void refresh_listing(indexed_match *match, rp_facet facet, rp_value label) {
    int64_t term = find_term(match->db, facet, label);
    if (facet == RP_FACET_PLAYER) name_term(match->db, term, match->name);
    if (facet > RP_FACET_KIND) return;
    rp_db_run(match->db,
              "UPDATE listings SET names = ?1"
              " WHERE shelf = ?2 AND started_at = ?3 AND match = ?4 AND names != ?1",
              rp_text((char *)match->names.data), rp_int(term),
              rp_int(match->figures[RP_STARTED_AT]), rp_int(match->key));
}

typedef void term_visitor(indexed_match *match, rp_facet facet, rp_value label);

static void for_each_term(rp_db *db, int64_t key, const json_t *object, term_visitor *visit) {
    rp_search_fields fields = rp_search_fields_of(object);
    rp_buffer seat_list = rp_searched_seats_of(object);
    const rp_searched_seat *seats = RP_ITEMS(rp_searched_seat, &seat_list);
    int count = RP_LENGTH(rp_searched_seat, &seat_list);
    char **names = rp_allocate((size_t)count + 1, sizeof *names);
    indexed_match match = {db, key, fields.figures};
    rp_buffer_print(&match.names, "\n");
    for (int i = 0; i < count; i++) {
        names[i] = rp_searched_name(db, &seats[i]);
        rp_buffer_print(&match.names, "%s\n", names[i]);
    }
    visit(&match, RP_FACET_KIND, rp_text(fields.kind));
    visit(&match, RP_FACET_ALL, rp_int(0));
    visit(&match, RP_FACET_ERA, rp_int(rp_era_of(fields.figures[RP_STARTED_AT])));
    visit(&match, RP_FACET_BAND, rp_int(rp_band_of(fields.figures[RP_SCORE])));
    for (int i = 0; i < count; i++) {
        match.name = names[i];
        match.won = seats[i].won;
        for (int earlier = 0; earlier < i; earlier++) {
            match.won &=
                !seats[earlier].won || !rp_player_ids_equal(seats[earlier].owner, seats[i].owner);
        }
        visit(&match, RP_FACET_PLAYER, rp_text(seats[i].owner.text));
        free(names[i]);
    }
    free(names);
    rp_buffer_free(&match.names);
    rp_buffer_free(&seat_list);
}

void rp_terms_add(rp_db *db, int64_t key, const json_t *object) {
    for_each_term(db, key, object, add_listing);
}

void rp_terms_remove(rp_db *db, int64_t key, const json_t *object) {
    for_each_term(db, key, object, remove_listing);
}

bool rp_terms_refresh_next(rp_db *db) {
    int64_t term = rp_db_number(db, "SELECT shelf FROM stale_shelves");
    if (!term) return false;
    rp_rows row = rp_db_query(
        db,
        "SELECT started_at, match, object FROM listings CROSS JOIN matches ON key = match"
        " WHERE shelf = ?1 AND (started_at, match) >"
        "  (SELECT started_at, match FROM stale_shelves WHERE shelf = ?1)"
        " ORDER BY started_at, match LIMIT 1",
        rp_int(term));
    if (!rp_rows_next(row)) {
        rp_db_run(db, "DELETE FROM stale_shelves WHERE shelf = ?", rp_int(term));
        return !db->failed;
    }
    int64_t started_at = rp_rows_int(row, 0), key = rp_rows_int(row, 1);
    json_t *object = rp_rows_json(row, 2);
    for_each_term(db, key, object, refresh_listing);
    json_decref(object);
    rp_db_run(db, "UPDATE stale_shelves SET started_at = ?, match = ? WHERE shelf = ?",
              rp_int(started_at), rp_int(key), rp_int(term));
    return !db->failed;
}
