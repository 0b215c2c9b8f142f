#include "replication/replication.h"

#include "archive/change.h"
#include "archive/internal.h"
#include "archive/store.h"
#include "replication/mirror.h"
#include "storage/names.h"
#include "storage/parts.h"
#include "sys/logger.h"

#include <sodium.h>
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

bool rp_replication_join(rp_archive *archive, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    rp_db_script(db, "INSERT INTO cluster VALUES (1);"
                     "INSERT INTO news SELECT 'build', hash, 0 FROM builds;"
                     "INSERT INTO news SELECT 'edition', name || '.' || version, 0 FROM editions;"
                     "INSERT INTO news SELECT 'match', id, 0 FROM matches ORDER BY key;"
                     "INSERT INTO news SELECT 'name', name, banned FROM names;");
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
    const char *sql =
        is(item, "build") ? "SELECT '{}', wasm FROM builds WHERE hash = ?"
        : is(item, "edition")
            ? "SELECT description, x'' FROM editions WHERE name || '.' || version = ?"
            : "SELECT json_object('name', name, 'owner', lower(hex(owner)), 'banned', banned IS 1,"
              " 'stamp', stamp), x'' FROM name_stamps LEFT JOIN names USING (name) WHERE name = ?";
    rp_rows row = rp_db_query(db, sql, rp_text(item->name));
    if (!rp_rows_next(row)) return;
    item->about = rp_rows_json(row, 0);
    rp_bytes bytes = rp_rows_bytes(row, 1);
    rp_buffer_append(&item->bytes, bytes.data, bytes.size);
}

bool rp_replication_read(rp_archive *archive, rp_item *item, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    read_item(db, item);
    return rp_archive_finish(archive, db, error);
}

bool rp_replication_next(rp_archive *archive, bool names, int64_t *number, rp_item *item,
                         rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows row =
        rp_db_query(db, "SELECT number, kind, name FROM changes WHERE number > ? ORDER BY number",
                    rp_int(*number));
    while (!item->kind[0] && rp_rows_next(row)) {
        *number = rp_rows_int(row, 0);
        if (names != (strcmp(rp_rows_text(row, 1), "name") == 0)) continue;
        rp_copy_text(item->kind, sizeof item->kind, rp_rows_text(row, 1));
        rp_copy_text(item->name, sizeof item->name, rp_rows_text(row, 2));
        read_item(db, item);
    }
    return rp_archive_finish(archive, db, error);
}

void rp_replication_live_object(rp_archive *archive, const char *id, rp_buffer *text) {
    rp_live_object(&archive->live, id, text);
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
                                       json_string_value(json_object_get(item->about, "digest"))});
    json_decref(game_version.description);
}

/// Returns whether there was a match to remove.
static bool take_deletion(rp_db *db, const char *id) {
    int64_t key = rp_db_number(db, "SELECT key FROM matches WHERE id = ?", rp_text(id));
    if (key) rp_store_remove(db, key);
    rp_db_run(db, "INSERT OR IGNORE INTO deleted VALUES (?)", rp_text(id));
    return key;
}

static void take_name(rp_db *db, const rp_item *item) {
    rp_value name = rp_text(item->name);
    if (!rp_db_number(db,
                      "INSERT INTO name_stamps VALUES (?1, ?2)"
                      " ON CONFLICT DO UPDATE SET stamp = ?2 WHERE stamp <= ?2 RETURNING 1",
                      name, rp_int(rp_member_int(item->about, "stamp")))) {
        return;
    }
    const char *hex = rp_member_text(item->about, "owner");
    uint8_t owner[RP_KEY_SIZE];
    size_t size = 0;
    sodium_hex2bin(owner, sizeof owner, hex, strlen(hex), NULL, &size, NULL);
    rp_db_run(db, "DELETE FROM names WHERE name = ?", name);
    rp_db_run(db, "INSERT INTO names SELECT ?1, nullif(?2, x''), ?3 WHERE ?3 OR ?2 != x''", name,
              rp_blob((rp_bytes){owner, size}), rp_int(rp_member_int(item->about, "banned")));
}

bool rp_replication_take(rp_archive *archive, const rp_item *items, int count,
                         const rp_position *position, rp_error *error) {
    int removals = 0;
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
        } else if (is(item, "name")) {
            take_name(db, item);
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
    if (!taken) return false;
    archive->removals += removals;
    if (removals) rp_archive_remove_orphans(archive, NULL);
    for (const rp_item *item = items; item < items + count; item++) {
        if (!is(item, "match")) continue;
        int64_t ticks = rp_member_int(json_object_get(item->about, "object"), "ticks");
        rp_mirror_end(archive, item->name, rp_buffer_bytes(&item->bytes), (uint32_t)ticks);
    }
    return true;
}

void rp_replication_refer_claims(rp_archive *archive, rp_queue *cluster_claims) {
    archive->cluster_claims = cluster_claims;
}

bool rp_replication_owns(rp_archive *archive, const rp_request *claim, rp_error *refusal) {
    refusal->message[0] = '\0';
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_claim_outcome outcome = rp_names_check(db, claim, refusal);
    return rp_archive_finish(archive, db, refusal) && outcome == RP_CLAIM_OWNED;
}
