#include "archive/outcomes.h"

#include "model/outcome.h"

enum { OUTCOMES_PER_ITEM = 200, OLD_MATCHES_PER_TRANSACTION = 2000 };

static bool players_share_a_device(rp_db *db, const rp_outcome *outcome) {
    rp_buffer keys = {0};
    bool shared = false;
    for (int i = 0; i < outcome->seat_count; i++) {
        rp_rows rows =
            rp_db_query(db, "SELECT key FROM devices WHERE player = ? AND length(key) = ?",
                        rp_text(outcome->seats[i].player.text), rp_int(RP_KEY_SIZE));
        while (rp_rows_next(rows)) {
            const uint8_t *key = rp_rows_bytes(rows, 0).data;
            for (size_t at = 0; at < keys.size; at += RP_KEY_SIZE) {
                shared |= memcmp(keys.data + at, key, RP_KEY_SIZE) == 0;
            }
            rp_buffer_append(&keys, key, RP_KEY_SIZE);
        }
    }
    rp_buffer_free(&keys);
    return shared;
}

/// Appends a row of the table to an array of them, if the match counts.
static void decide(rp_db *db, const json_t *object, const rp_game_version *game_version,
                   json_t *rows) {
    rp_outcome outcome;
    if (!rp_outcome_of(object, game_version, &outcome) || players_share_a_device(db, &outcome)) {
        return;
    }
    rp_buffer seats = {0};
    rp_outcome_print_seats(&outcome, &seats);
    json_array_append_new(rows, json_pack("[I s s s]", (json_int_t)outcome.ended_at, outcome.match,
                                          outcome.ladder.text, (char *)seats.data));
    rp_buffer_free(&seats);
}

static void insert(rp_db *db, const json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_int_t ended_at;
        const char *match, *ladder, *seats;
        if (json_unpack(json_array_get(rows, i), "[I s s s]", &ended_at, &match, &ladder, &seats)) {
            continue;
        }
        rp_db_run(db, "INSERT INTO outcomes VALUES (NULL, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                  rp_int(ended_at), rp_text(match), rp_text(ladder), rp_text(seats));
    }
}

// An item is named FIRST.LAST.RANDOM, by its rows' numbers on the node that sends it.

void rp_outcomes_share(rp_db *db, int64_t after) {
    rp_db_run(db,
              "INSERT INTO news SELECT 'outcome',"
              " min(number) || '.' || max(number) || '.' || hex(randomblob(8)), 0"
              " FROM outcomes WHERE number > ? GROUP BY number / ?",
              rp_int(after), rp_int(OUTCOMES_PER_ITEM));
}

json_t *rp_outcomes_read_item(rp_db *db, const char *name) {
    char *rest;
    const int64_t first = strtoll(name, &rest, 10), last = strtoll(rest + 1, NULL, 10);
    rp_rows row = rp_db_query(
        db,
        "SELECT json_object('rows', json_group_array(json_array(ended_at, match, ladder, seats)))"
        " FROM outcomes WHERE number BETWEEN ? AND ?",
        rp_int(first), rp_int(last));
    return rp_rows_next(row) ? rp_rows_json(row, 0) : NULL;
}

void rp_outcomes_take_item(rp_db *db, const json_t *about) {
    insert(db, json_object_get(about, "rows"));
}

/// Takes over `rows`.
static void insert_and_share(rp_db *db, json_t *rows) {
    if (json_array_size(rows)) {
        const int64_t last = rp_db_number(db, "SELECT max(number) FROM outcomes");
        insert(db, rows);
        rp_outcomes_share(db, last);
    }
    json_decref(rows);
}

void rp_outcomes_add(rp_db *db, const json_t *object, const rp_game_version *game_version) {
    json_t *rows = json_array();
    decide(db, object, game_version, rows);
    insert_and_share(db, rows);
}

void rp_outcomes_void(rp_db *db, const char *id) {
    insert_and_share(db, json_pack("[[i s s s]]", 0, id, "", ""));
}

/// Returns the last key that it has dealt with, or 0 if none was left.
static int64_t decide_old_matches(rp_archive *archive, rp_db *db, json_t *rows) {
    const int64_t last_key = rp_db_number(db, "SELECT last FROM unrated");
    // The test on the text spares a match of one player from being parsed.
    rp_rows matches =
        rp_db_query(db,
                    "SELECT key, instr(object, '},{'), object FROM matches"
                    " WHERE key BETWEEN (SELECT first FROM unrated) AND ? ORDER BY key",
                    rp_int(last_key));
    for (int count = 1; rp_rows_next(matches); count++) {
        json_t *object = rp_rows_int(matches, 1) ? rp_rows_json(matches, 2) : NULL;
        const rp_game_version *game_version =
            rp_catalog_find(rp_archive_catalog(archive), rp_member_text(object, "game"),
                            (uint32_t)rp_member_int(object, "version"));
        if (game_version) decide(db, object, game_version, rows);
        json_decref(object);
        if (count == OLD_MATCHES_PER_TRANSACTION) return rp_rows_int(matches, 0);
    }
    return last_key;
}

bool rp_archive_add_old_outcomes(rp_archive *archive, bool *done, rp_error *error) {
    json_t *rows = json_array();
    rp_db *db = rp_archive_begin(archive, RP_DB_READ); // So that commits wait only for the writing.
    const int64_t reached = decide_old_matches(archive, db, rows);
    const bool read = rp_archive_finish(archive, db, error);
    *done = read && !reached;
    if (!read || !reached) {
        json_decref(rows);
        return read;
    }
    db = rp_archive_begin_with_reserve(archive); // A prune needs this done first.
    insert_and_share(db, rows);
    rp_db_run(db, "UPDATE unrated SET first = max(first, ? + 1)", rp_int(reached));
    rp_db_run(db, "DELETE FROM unrated WHERE first > last");
    *done = !rp_db_number(db, "SELECT 1 FROM unrated");
    return rp_archive_finish(archive, db, error);
}
