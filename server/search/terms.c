#include "search/terms.h"

#include "format/name.h"

#include <string.h>

enum { ERA_SECONDS = 1 << 20, BAND_BITS = 5 };

int64_t rp_era_of(int64_t started_at) {
    return started_at / ERA_SECONDS;
}

int64_t rp_band_of(int64_t score) {
    int64_t step = 1;
    while (score / step >= 1 << BAND_BITS || score / step <= -(1 << BAND_BITS)) step *= 2;
    return score / step * step;
}

typedef struct indexed_match {
    rp_db *db;
    int64_t key;
    const int64_t *figures;
    const char *names;
    int64_t kind;
} indexed_match;

/// Runs `sql` on each ending of a player's name, with their term.
static void for_each_suffix(rp_db *db, const char *sql, const char *name, int64_t term) {
    char *loose = rp_name_fold_loosely(name);
    for (const char *suffix = loose; *suffix; suffix++) {
        bool begins_character = (*suffix & 0xc0) != 0x80;
        if (begins_character) rp_db_run(db, sql, rp_text(suffix), rp_int(term));
    }
    free(loose);
}

static int64_t find_term(rp_db *db, rp_facet facet, rp_value label) {
    return rp_db_number(db, "SELECT key FROM shelves WHERE facet = ? AND label = ?", rp_int(facet),
                        label);
}

static void add_listing(indexed_match *match, rp_facet facet, rp_value label) {
    rp_db *db = match->db;
    int64_t term = find_term(db, facet, label);
    if (!term) {
        rp_db_run(db, "INSERT INTO shelves VALUES (NULL, ?, ?, 0)", rp_int(facet), label);
        term = sqlite3_last_insert_rowid(db->handle);
        if (facet == RP_FACET_PLAYER) {
            for_each_suffix(db, "INSERT INTO suffixes VALUES (?, ?)", label.data, term);
        }
    }
    if (facet == RP_FACET_KIND) match->kind = term;
    // An imported file can have one name in two seats.
    rp_db_run(db, "INSERT OR IGNORE INTO listings VALUES (?, ?, ?, ?, ?, ?, ?)", rp_int(term),
              rp_int(match->figures[RP_STARTED_AT]), rp_int(match->key),
              rp_int(match->figures[RP_SCORE]), rp_int(match->figures[RP_TICKS]),
              rp_int(match->kind), rp_text(facet <= RP_FACET_KIND ? match->names : NULL));
    rp_db_run(db, "UPDATE shelves SET size = size + changes() WHERE key = ?", rp_int(term));
}

static void remove_listing(indexed_match *match, rp_facet facet, rp_value label) {
    rp_db *db = match->db;
    int64_t term = find_term(db, facet, label);
    rp_db_run(db, "DELETE FROM listings WHERE shelf = ? AND started_at = ? AND match = ?",
              rp_int(term), rp_int(match->figures[RP_STARTED_AT]), rp_int(match->key));
    rp_db_run(db, "UPDATE shelves SET size = size - changes() WHERE key = ?", rp_int(term));
    rp_db_run(db, "DELETE FROM shelves WHERE key = ? AND size = 0", rp_int(term));
    if (facet == RP_FACET_PLAYER && sqlite3_changes(db->handle)) {
        for_each_suffix(db, "DELETE FROM suffixes WHERE suffix = ? AND shelf = ?", label.data,
                        term);
    }
}

static void for_each_term(rp_db *db, int64_t key, const rp_search_fields *fields,
                          void (*visit)(indexed_match *, rp_facet, rp_value)) {
    indexed_match match = {db, key, fields->figures, (char *)fields->loose_names.data};
    visit(&match, RP_FACET_KIND, rp_text(fields->kind));
    visit(&match, RP_FACET_ALL, rp_int(0));
    visit(&match, RP_FACET_ERA, rp_int(rp_era_of(fields->figures[RP_STARTED_AT])));
    visit(&match, RP_FACET_BAND, rp_int(rp_band_of(fields->figures[RP_SCORE])));
    char *names = rp_duplicate(fields->names.data, fields->names.size + 1), *rest;
    for (char *name = strtok_r(names, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest)) {
        visit(&match, RP_FACET_PLAYER, rp_text(name));
    }
    free(names);
}

void rp_terms_add(rp_db *db, int64_t key, const rp_search_fields *fields) {
    for_each_term(db, key, fields, add_listing);
}

void rp_terms_remove(rp_db *db, int64_t key, const rp_search_fields *fields) {
    for_each_term(db, key, fields, remove_listing);
}
