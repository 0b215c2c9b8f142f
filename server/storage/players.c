#include "storage/players.h"

#include "format/name.h"
#include "model/unicode.h"

#include <assert.h>
#include <time.h>

bool rp_player_is_banned(const rp_player_record *player) {
    return player->banned_until > time(NULL);
}

int rp_player_device_of(const rp_player_record *player, const uint8_t key[RP_KEY_SIZE]) {
    for (int i = 0; i < player->device_count; i++) {
        if (memcmp(player->devices[i].key, key, RP_KEY_SIZE) == 0) return i;
    }
    return -1;
}

void rp_player_add_device(rp_player_record *player, const uint8_t key[RP_KEY_SIZE]) {
    assert(player->device_count < RP_MAX_DEVICES);
    rp_player_device *device = &player->devices[player->device_count++];
    memcpy(device->key, key, sizeof device->key);
    device->added_at = time(NULL);
}

void rp_player_stamp(rp_player_record *player, bool by_operator) {
    struct timespec now = {0};
    if (by_operator) clock_gettime(CLOCK_REALTIME, &now);
    player->stamp = rp_max(player->stamp + 1, now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000);
}

rp_player_record rp_player_named(rp_player_id id, const char *name) {
    rp_player_record player = {id};
    rp_copy_text(player.name, sizeof player.name, name);
    return player;
}

void rp_player_name_with_id(rp_db *db, rp_player_record *player, const char *name, int digits) {
    rp_rows row = rp_db_query(db, "SELECT substr(?, 1, ?) || '-' || substr(?, 1, ?)", rp_text(name),
                              rp_int(RP_MAX_NAME_LENGTH - 1 - digits), rp_text(player->id.text),
                              rp_int(digits));
    if (rp_rows_next(row)) rp_copy_text(player->name, RP_NAME_SIZE, rp_rows_text(row, 0));
}

bool rp_players_read(rp_db *db, rp_player_id id, rp_player_record *player) {
    rp_rows row =
        rp_db_query(db,
                    "SELECT players.name, renamed, banned_until, link_code, link_expires_at,"
                    " stamp, former_names, coalesce(subject, ''), coalesce(subjects.name, '')"
                    " FROM players LEFT JOIN subjects ON player = id WHERE id = ?",
                    rp_text(id.text));
    if (!rp_rows_next(row)) return false;
    *player = rp_player_named(id, rp_rows_text(row, 0));
    player->renamed = rp_rows_int(row, 1);
    player->banned_until = rp_rows_int(row, 2);
    rp_copy_text(player->link_code, sizeof player->link_code, rp_rows_text(row, 3));
    player->link_expires_at = rp_rows_int(row, 4);
    player->stamp = rp_rows_int(row, 5);
    rp_copy_text(player->former_names, sizeof player->former_names, rp_rows_text(row, 6));
    rp_copy_text(player->subject, sizeof player->subject, rp_rows_text(row, 7));
    rp_copy_text(player->ticket_name, sizeof player->ticket_name, rp_rows_text(row, 8));
    rp_rows rows = rp_db_query(db,
                               "SELECT key, added_at FROM devices WHERE player = ?"
                               " AND length(key) = ? ORDER BY added_at, key LIMIT ?",
                               rp_text(id.text), rp_int(RP_KEY_SIZE), rp_int(RP_MAX_DEVICES));
    while (rp_rows_next(rows)) {
        rp_player_add_device(player, rp_rows_bytes(rows, 0).data);
        player->devices[player->device_count - 1].added_at = rp_rows_int(rows, 1);
    }
    return true;
}

bool rp_players_find_other(rp_db *db, const char *name, rp_player_id except,
                           rp_player_record *player) {
    char *folded = rp_name_fold(name);
    rp_rows row = rp_db_query(db, "SELECT id FROM holders WHERE folded = ? AND id != ?",
                              rp_text(folded), rp_text(except.text));
    bool found =
        rp_rows_next(row) && rp_players_read(db, rp_player_id_from(rp_rows_text(row, 0)), player);
    free(folded);
    return found;
}

bool rp_players_find(rp_db *db, const char *name, rp_player_record *player) {
    return rp_players_find_other(db, name, (rp_player_id){""}, player);
}

const char *rp_players_new_name(rp_db *db, rp_player_id owner) {
    rp_rows row = rp_db_query(
        db, "SELECT name FROM players INDEXED BY renamed_players WHERE id = ? AND renamed",
        rp_text(owner.text));
    return rp_rows_next(row) ? rp_rows_text(row, 0) : NULL;
}

void rp_players_shown_as(rp_db *db, const char *name, bool released, rp_buffer *owners) {
    char *folded = rp_name_fold(name);
    rp_player_id guest = rp_id_of_guest(name), earlier = rp_id_of_name(name);
    // An owner with no record has never been renamed.
    rp_rows rows =
        rp_db_query(db,
                    "SELECT id FROM holders WHERE folded = ?1"
                    " UNION SELECT id FROM players WHERE folded = ?1 AND ?2"
                    " UNION SELECT ?3 WHERE ?3 NOT IN (SELECT id FROM players)"
                    " UNION SELECT ?4 WHERE ?2 AND ?4 NOT IN (SELECT id FROM players)",
                    rp_text(folded), rp_int(released), rp_text(guest.text), rp_text(earlier.text));
    while (rp_rows_next(rows)) {
        rp_player_id id = rp_player_id_from(rp_rows_text(rows, 0));
        rp_buffer_append(owners, &id, sizeof id);
    }
    free(folded);
}

/// A name can be played in any letter case, so it has the skeleton of its fold too.
static void add_skeletons(rp_db *db, const char *id, const char *name) {
    char *folded = rp_name_fold(name);
    char *as_spelled = rp_name_skeleton(name), *as_folded = rp_name_skeleton(folded);
    rp_db_run(db, "INSERT OR IGNORE INTO skeletons VALUES (?2, ?1), (?3, ?1)", rp_text(id),
              rp_text(as_spelled), rp_text(as_folded));
    free(folded);
    free(as_spelled);
    free(as_folded);
}

void rp_players_update_skeletons(rp_db *db) {
    rp_value version = rp_text(rp_unicode_version());
    if (rp_db_number(db, "SELECT unicode_version IS ? FROM server", version)) return;
    rp_db_begin(db, RP_DB_WRITE);
    rp_db_run(db, "DELETE FROM skeletons");
    rp_rows rows = rp_db_query(db, "SELECT id, name FROM players");
    while (rp_rows_next(rows)) add_skeletons(db, rp_rows_text(rows, 0), rp_rows_text(rows, 1));
    rp_db_run(db, "UPDATE server SET unicode_version = ?", version);
}

static void note_expulsion(rp_buffer *notices, const uint8_t *key, const char *reason) {
    rp_notice notice = {reason};
    memcpy(notice.key, key, sizeof notice.key);
    rp_buffer_append(notices, &notice, sizeof notice);
}

static void note_changes(rp_db *db, const rp_player_record *before, const rp_player_record *after,
                         rp_buffer *notices) {
    for (int i = 0; i < before->device_count; i++) {
        if (rp_player_device_of(after, before->devices[i].key) >= 0) continue;
        note_expulsion(notices, before->devices[i].key,
                       after->device_count ? "this device was removed from its player"
                                           : "the operator released your name");
    }
    if ((before->renamed || after->renamed) && strcmp(before->name, after->name) != 0) {
        rp_notice notice = {0};
        rp_copy_text(notice.old_name, sizeof notice.old_name,
                     before->device_count ? before->name : "");
        rp_copy_text(notice.new_name, sizeof notice.new_name, after->name);
        rp_buffer_append(notices, &notice, sizeof notice);
    }
    if (!rp_player_is_banned(after)) return;
    // The other names on their keys are shut out too, on whichever device.
    rp_rows rows = rp_db_query(db,
                               "SELECT DISTINCT theirs.key FROM devices AS own"
                               " JOIN devices AS shared ON shared.key = own.key"
                               " JOIN devices AS theirs ON theirs.player = shared.player"
                               " WHERE own.player = ? AND length(theirs.key) = ?",
                               rp_text(after->id.text), rp_int(RP_KEY_SIZE));
    while (rp_rows_next(rows)) {
        note_expulsion(notices, rp_rows_bytes(rows, 0).data, "you are banned from this server");
    }
}

void rp_players_write(rp_db *db, const rp_player_record *player, rp_buffer *notices) {
    rp_player_record before = {0};
    rp_players_read(db, player->id, &before);
    rp_value id = rp_text(player->id.text);
    char *folded = rp_name_fold(player->name);
    rp_db_run(db, "REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
              rp_text(player->name), rp_text(folded), rp_int(player->renamed),
              rp_text(player->former_names), rp_int(player->banned_until),
              rp_text(player->link_code), rp_int(player->link_expires_at), rp_int(player->stamp));
    free(folded);
    if (player->subject[0]) {
        rp_db_run(db, "REPLACE INTO subjects VALUES (?, ?, ?)", id, rp_text(player->subject),
                  rp_text(player->ticket_name));
    }
    rp_db_run(db, "DELETE FROM devices WHERE player = ?", id);
    for (int i = 0; i < player->device_count; i++) {
        const rp_player_device *device = &player->devices[i];
        rp_db_run(db, "INSERT OR IGNORE INTO devices VALUES (?, ?, ?, ?)", id,
                  rp_blob((rp_bytes){device->key, sizeof device->key}), rp_int(device->added_at),
                  rp_int(player->banned_until));
    }
    if (strcmp(before.name, player->name) != 0) {
        rp_db_run(db, "DELETE FROM skeletons WHERE player = ?", id);
        add_skeletons(db, player->id.text, player->name);
        rp_db_run(db,
                  "REPLACE INTO stale_shelves (shelf)"
                  " SELECT key FROM shelves WHERE facet = 4 AND label = ? AND ?",
                  id, rp_int(player->renamed || before.renamed));
    }
    note_changes(db, &before, player, notices);
}
