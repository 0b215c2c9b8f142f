#include "replication/replication.h"

#include "archive/change.h"
#include "archive/internal.h"
#include "archive/outcomes.h"
#include "archive/store.h"
#include "replication/mirror.h"
#include "replication/players.h"
#include "storage/parts.h"
#include "sys/logger.h"

#include <string.h>

void rp_item_free(rp_item *item) {
    json_decref(item->about);
    item->about = NULL;
    rp_buffer_free(&item->bytes);
}

static bool is(const rp_item *item, const char *kind) {
    return strcmp(item->kind, kind) == 0;
}

bool rp_replication_membership(rp_archive *archive, rp_membership *membership, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    *membership = (rp_membership){rp_db_number(db, "SELECT 1 FROM cluster"),
                                  rp_db_number(db, "SELECT 1 FROM live")};
    return rp_archive_finish(archive, db, error);
}

static void share(rp_db *db, rp_share_scope what) {
    rp_db_script(db,
                 what == RP_SHARE_PLAYERS
                     ? "INSERT INTO news SELECT 'player', id, 0 FROM players;"
                     : "INSERT INTO news SELECT 'match', id, 0 FROM deleted;"
                       "INSERT INTO news SELECT 'build', hash, 0 FROM builds;"
                       "INSERT INTO news SELECT 'edition', name || '.' || version, 0 FROM editions;"
                       "INSERT INTO news SELECT 'match', id, 0 FROM matches ORDER BY key;"
                       "INSERT INTO news SELECT 'ruling', name, 0 FROM rulings;"
                       "INSERT INTO news SELECT 'token', hash, 0 FROM tokens;");
    if (what == RP_SHARE_ITEMS) rp_outcomes_share(db, 0);
}

bool rp_replication_share(rp_archive *archive, rp_share_scope what, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    share(db, what);
    return rp_archive_finish(archive, db, error);
}

bool rp_replication_join(rp_archive *archive, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    // Two servers of 1.0 can bring one id. Then the cluster's record holds, unless this is a ban.
    rp_db_script(db, "UPDATE players SET stamp = id IN (SELECT id FROM holders) OR renamed"
                     " WHERE banned_until <= unixepoch();"
                     "INSERT INTO cluster VALUES (1);");
    share(db, RP_SHARE_ITEMS);
    share(db, RP_SHARE_PLAYERS);
    return rp_archive_finish(archive, db, error);
}

// Reading changes, to send them.

static void read_match(rp_db *db, rp_item *item) {
    rp_rows row = rp_db_query(db, "SELECT object, digest, key, size FROM matches WHERE id = ?",
                              rp_text(item->name));
    if (!rp_rows_next(row)) return;
    item->about =
        json_pack("{so ss?}", "object", rp_rows_json(row, 0), "digest", rp_rows_text(row, 1));
    rp_parts_read(db, rp_rows_int(row, 2), 0, (size_t)rp_rows_int(row, 3), &item->bytes);
}

static void read_item(rp_db *db, rp_item *item) {
    if (is(item, "match")) {
        read_match(db, item);
        return;
    }
    if (is(item, "outcome")) {
        item->about = rp_outcomes_read_item(db, item->name);
        return;
    }
    const char *sql = is(item, "build")   ? "SELECT '{}', wasm FROM builds WHERE hash = ?"
                      : is(item, "token") ? "SELECT json_object('name', name, 'made_at', made_at, "
                                            "'revokes', revokes), x'' FROM tokens WHERE hash = ?"
                      : is(item, "edition")
                          ? "SELECT description, x'' FROM editions WHERE name || '.' || version = ?"
                          : "SELECT '{}', x'' FROM rulings WHERE name = ?";
    rp_rows row = rp_db_query(db, sql, rp_text(item->name));
    if (!rp_rows_next(row)) return;
    item->about = rp_rows_json(row, 0);
    rp_bytes bytes = rp_rows_bytes(row, 1);
    rp_buffer_append(&item->bytes, bytes.data, bytes.size);
}

bool rp_replication_next(rp_archive *archive, bool players, int64_t *number, rp_item *item,
                         rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows row =
        rp_db_query(db, "SELECT number, kind, name FROM changes WHERE number > ? ORDER BY number",
                    rp_int(*number));
    while (!item->kind[0] && rp_rows_next(row)) {
        *number = rp_rows_int(row, 0);
        if (players != (strcmp(rp_rows_text(row, 1), "player") == 0)) continue;
        rp_copy_text(item->kind, sizeof item->kind, rp_rows_text(row, 1));
        rp_copy_text(item->name, sizeof item->name, rp_rows_text(row, 2));
        if (!players) read_item(db, item);
    }
    return rp_archive_finish(archive, db, error);
}

bool rp_replication_has_had(rp_archive *archive, const char *id) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool has_had = rp_store_has_had(db, id);
    return rp_archive_finish(archive, db, &(rp_error){""}) && has_had;
}

bool rp_replication_drop(rp_archive *archive, rp_bytes names, rp_queue *replies) {
    const uint64_t serial = (uint64_t)rp_now();
    rp_request drop = {RP_REQUEST_DROP, replies, serial};
    rp_buffer_append(&drop.bytes, names.data, names.size);
    rp_queue_push(archive->requests, rp_duplicate(&drop, sizeof drop));
    for (rp_reply *reply; (reply = rp_queue_pop(replies, 3 * RP_SECOND));) {
        const bool is_answer = reply->serial == serial, granted = reply->granted;
        rp_reply_free(reply);
        if (is_answer) return granted;
    }
    return false;
}

// Storing other nodes' changes.

bool rp_replication_position(rp_archive *archive, rp_position *position, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows row = rp_db_query(db, "SELECT sequence, stored_at FROM positions WHERE reader = ?",
                              rp_text(position->reader));
    bool found = rp_rows_next(row);
    position->sequence = found ? rp_rows_int(row, 0) : 0;
    position->stored_at = found ? rp_rows_int(row, 1) : 0;
    return rp_archive_finish(archive, db, error);
}

static void take_game_version(rp_db *db, const json_t *description) {
    char *text = rp_json_text(description);
    rp_db_run(db, "INSERT OR IGNORE INTO editions VALUES (NULL, ?, ?, '', ?)",
              rp_text(rp_member_text(description, "name")),
              rp_int(rp_member_int(description, "version")), rp_text(text));
    free(text);
}

static void take_match(rp_archive *archive, rp_db *db, const rp_item *item) {
    const json_t *object = json_object_get(item->about, "object");
    if (rp_store_has_had(db, item->name)) return;
    rp_rows row = rp_db_query(
        db, "SELECT description, key FROM editions WHERE name = ? AND version = ?",
        rp_text(rp_member_text(object, "game")), rp_int(rp_member_int(object, "version")));
    if (!rp_rows_next(row) || strcmp(rp_member_text(object, "id"), item->name) != 0) {
        if (!db->failed)
            rp_say(RP_ERROR, "match %s came without its game's edition",
                   rp_match_label_of(item->name, true).text);
        return;
    }
    rp_game_version game_version = {.key = rp_rows_int(row, 1),
                                    .description = rp_rows_json(row, 0)};
    int64_t key = rp_mirror_key(archive, object);
    while (rp_db_number(db, "SELECT 1 FROM parts WHERE match = ?", rp_int(key))) key++;
    rp_parts_append(db, key, 0, rp_buffer_bytes(&item->bytes));
    rp_store_add(db, &(rp_ended_match){key, &game_version, object, item->bytes.size,
                                       json_string_value(json_object_get(item->about, "digest")),
                                       .is_copy = true});
    rp_store_apply_rulings(archive, db, item->name);
    json_decref(game_version.description);
}

/// Returns whether there was a match to remove.
static bool take_deletion(rp_db *db, const char *id) {
    int64_t key = rp_db_number(db, "SELECT key FROM matches WHERE id = ?", rp_text(id));
    if (key) rp_store_remove(db, key);
    rp_db_run(db, "INSERT OR IGNORE INTO deleted VALUES (?)", rp_text(id));
    return key;
}

static void take_ruling(rp_archive *archive, rp_db *db, const rp_item *item) {
    char id[RP_MATCH_ID_SIZE];
    rp_copy_text(id, sizeof id, item->name);
    const char *dot = strchr(item->name, '.');
    if (dot) rp_store_rule(archive, db, id, dot + 1);
}

static void take_token(rp_db *db, const rp_item *item) {
    rp_db_run(db, "INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?)", rp_text(item->name),
              rp_text(rp_member_text(item->about, "name")),
              rp_int(rp_member_int(item->about, "made_at")),
              rp_int(rp_member_int(item->about, "revokes")));
}

bool rp_replication_take(rp_archive *archive, const rp_item *items, int count,
                         const rp_position *position, rp_error *error) {
    int removals = 0;
    rp_buffer notices = {0};
    rp_catalog *catalog = NULL;
    bool only_removes = count > 0;
    for (int i = 0; i < count; i++) only_removes &= !items[i].about;
    rp_db *db = only_removes ? rp_archive_begin_with_reserve(archive)
                             : rp_archive_begin(archive, RP_DB_WRITE);
    rp_db_run(db, "UPDATE cluster SET noting = 0");
    for (const rp_item *item = items; item < items + count; item++) {
        if (!item->about) {
            removals += take_deletion(db, item->name);
        } else if (is(item, "match")) {
            take_match(archive, db, item);
        } else if (is(item, "player")) {
            rp_player_take(db, item->about, &notices);
        } else if (is(item, "ruling")) {
            take_ruling(archive, db, item);
        } else if (is(item, "outcome")) {
            rp_outcomes_take_item(db, item->about);
        } else if (is(item, "token")) {
            take_token(db, item);
        } else if (is(item, "edition")) {
            take_game_version(db, item->about);
        } else if (is(item, "build")) {
            rp_db_run(db, "INSERT OR IGNORE INTO builds VALUES (?, ?)", rp_text(item->name),
                      rp_blob(rp_buffer_bytes(&item->bytes)));
        }
        if (position) continue;
        rp_db_run(db,
                  "INSERT INTO changes SELECT max(max(number) + 1, unixepoch() * 1000000), ?, ?"
                  " FROM changes",
                  rp_text(item->kind), rp_text(item->name));
    }
    rp_db_run(db, "UPDATE cluster SET noting = 1");
    if (position) {
        rp_db_run(db, "INSERT OR REPLACE INTO positions VALUES (?, ?, ?)",
                  rp_text(position->reader), rp_int(position->sequence),
                  rp_int(position->stored_at));
    }
    for (int i = 0; i < count && !catalog; i++) {
        if (is(&items[i], "edition")) catalog = rp_catalog_reread(&archive->catalog, db);
    }
    bool taken = rp_archive_finish(archive, db, error);
    if (catalog) rp_catalog_settle(&archive->catalog, catalog, taken);
    rp_archive_notify(archive, &notices, taken);
    if (!taken) return false;
    rp_archive_refresh_names(archive);
    archive->removals += removals;
    if (removals) rp_archive_remove_orphans(archive, NULL);
    for (const rp_item *item = items; item < items + count; item++) {
        if (!is(item, "match")) continue;
        int64_t ticks = rp_member_int(json_object_get(item->about, "object"), "ticks");
        rp_mirror_end(archive, item->name, rp_buffer_bytes(&item->bytes), (uint32_t)ticks);
    }
    return true;
}
