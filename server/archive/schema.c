#include "archive/schema.h"

#include "sys/clock.h"
#include "sys/file.h"

#include <string.h>

enum { APPLICATION_ID = 0x52504c59, STEPS_BETWEEN_CLOCK_READINGS = 100 };

/// A small database is checked whole in this time. `reprise-server verify` checks any.
static const rp_time inspection_time = 30 * RP_MILLISECOND;

static int count_of(const rp_asset *const *migrations) {
    int count = 0;
    while (migrations[count]) count++;
    return count;
}

static int is_past(void *deadline) {
    return rp_now() > *(rp_time *)deadline;
}

static void look_for_damage(rp_db *db) {
    rp_time deadline = rp_now() + inspection_time;
    if (db->failed) return;
    sqlite3_progress_handler(db->handle, STEPS_BETWEEN_CLOCK_READINGS, is_past, &deadline);
    rp_rows verdict = rp_db_query(db, "PRAGMA quick_check(1)");
    if (rp_rows_next(verdict) && strcmp(rp_rows_text(verdict, 0), "ok") != 0) {
        rp_db_fail(db, "it is damaged; restore a backup");
    } else if (sqlite3_errcode(db->handle) == SQLITE_INTERRUPT) {
        db->failed = false;
    }
    sqlite3_progress_handler(db->handle, 0, NULL, NULL);
}

rp_db *rp_schema_inspect(const char *path, const rp_asset *const *migrations, rp_error *error) {
    rp_db *db = rp_db_open(path, RP_DB_READ, error);
    if (!db) return NULL;
    int64_t version = rp_db_number(db, "PRAGMA user_version");
    int64_t application = rp_db_number(db, "PRAGMA application_id");
    bool empty = !version && !application && !rp_db_number(db, "SELECT 1 FROM sqlite_schema");
    if (!empty && (application != APPLICATION_ID || version < 1)) {
        rp_db_fail(db, "it is not a Reprise database");
    }
    if (version > count_of(migrations)) {
        rp_db_fail(db, "it is from a newer Reprise; upgrade this one");
    }
    look_for_damage(db);
    if (rp_db_finish(db, error)) return db;
    rp_db_close(db);
    return NULL;
}

rp_db *rp_schema_open(const char *path, const rp_asset *const *migrations, rp_error *error) {
    rp_db *db = rp_db_open(path, RP_DB_WRITE, error);
    if (!db) return NULL;
    rp_db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                     "PRAGMA journal_size_limit = 8388608; PRAGMA foreign_keys = ON;"
                     "PRAGMA temp_store = MEMORY");
    int version = (int)rp_db_number(db, "PRAGMA user_version"), latest = count_of(migrations);
    if (version < latest) {
        rp_db_begin(db, RP_DB_WRITE);
        for (; version < latest; version++) {
            rp_db_script(db, (const char *)migrations[version]->bytes);
        }
        rp_db_script(db, rp_path_of("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    APPLICATION_ID, latest)
                             .text);
    }
    if (rp_db_finish(db, error)) return db;
    rp_db_close(db);
    return NULL;
}
