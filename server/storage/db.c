#include "storage/db.h"

#include <string.h>

// A writer that finds the file locked tries again at its next commit, so it does not wait long.
enum { WRITER_GRACE_MS = 50, READER_GRACE_MS = 500 };

typedef struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
} prepared;

void rp_db_fail(rp_db *db, const char *cause) {
    if (!db->failed) rp_error_set(&db->failure, "%s", cause);
    db->failed = true;
}

static bool check(rp_db *db, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return true;
    rp_error cause;
    int system_error = sqlite3_system_errno(db->handle);
    bool has_reason = system_error && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    rp_error_set(&cause, "%s%s%s", sqlite3_errmsg(db->handle), has_reason ? ": " : "",
                 has_reason ? strerror(system_error) : "");
    rp_db_fail(db, cause.message);
    return false;
}

rp_db *rp_db_open(const char *path, rp_db_access access, rp_error *error) {
    rp_db *db = RP_NEW(rp_db);
    int mode = access == RP_DB_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    if (!check(db, sqlite3_open_v2(path, &db->handle, mode | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
                                   NULL))) {
        *error = db->failure;
        rp_db_close(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->handle, access == RP_DB_WRITE ? WRITER_GRACE_MS : READER_GRACE_MS);
    return db;
}

void rp_db_close(rp_db *db) {
    if (!db) return;
    for (int i = 0; i < RP_LENGTH(prepared, &db->statements); i++) {
        sqlite3_finalize(RP_ITEMS(prepared, &db->statements)[i].statement);
    }
    rp_buffer_free(&db->statements);
    sqlite3_close(db->handle);
    free(db);
}

void rp_db_begin(rp_db *db, rp_db_access access) {
    rp_db_run(db, access == RP_DB_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
}

bool rp_db_finish(rp_db *db, rp_error *error) {
    for (int i = 0; i < RP_LENGTH(prepared, &db->statements); i++) {
        sqlite3_stmt *statement = RP_ITEMS(prepared, &db->statements)[i].statement;
        if (sqlite3_stmt_busy(statement)) check(db, sqlite3_reset(statement));
    }
    if (!sqlite3_get_autocommit(db->handle)) rp_db_run(db, "COMMIT");
    if (!db->failed) return true;
    if (!sqlite3_get_autocommit(db->handle)) sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    db->failed = false;
    *error = db->failure;
    return false;
}

void rp_db_script(rp_db *db, const char *sql) {
    if (!db->failed) check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(rp_db *db, const char *sql) {
    for (int i = 0; i < RP_LENGTH(prepared, &db->statements); i++) {
        prepared known = RP_ITEMS(prepared, &db->statements)[i];
        if (known.sql != sql) continue;
        sqlite3_reset(known.statement);
        return known.statement;
    }
    prepared fresh = {sql};
    if (check(db, sqlite3_prepare_v2(db->handle, sql, -1, &fresh.statement, NULL))) {
        rp_buffer_append(&db->statements, &fresh, sizeof fresh);
    }
    return fresh.statement;
}

static int bind_value(sqlite3_stmt *statement, int index, rp_value value) {
    if (value.type == SQLITE_INTEGER) return sqlite3_bind_int64(statement, index, value.number);
    if (value.type == SQLITE_TEXT) {
        return sqlite3_bind_text(statement, index, value.data, -1, SQLITE_STATIC);
    }
    return sqlite3_bind_blob64(statement, index, value.data, value.number, SQLITE_STATIC);
}

rp_rows rp_db_start(rp_db *db, const char *sql, const rp_value *values) {
    sqlite3_stmt *statement = db->failed ? NULL : prepare(db, sql);
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        check(db, bind_value(statement, i, values[i]));
    }
    return (rp_rows){db, statement};
}

bool rp_rows_next(rp_rows rows) {
    if (rows.db->failed) return false;
    int code = sqlite3_step(rows.statement);
    return check(rows.db, code) && code == SQLITE_ROW;
}

int64_t rp_rows_first_number(rp_rows rows) {
    int64_t number = rp_rows_next(rows) ? rp_rows_int(rows, 0) : 0;
    if (!rows.db->failed) check(rows.db, sqlite3_reset(rows.statement));
    return number;
}

rp_bytes rp_rows_bytes(rp_rows rows, int column) {
    const uint8_t *data = sqlite3_column_blob(rows.statement, column);
    return (rp_bytes){data, (size_t)sqlite3_column_bytes(rows.statement, column)};
}

json_t *rp_rows_json(rp_rows rows, int column) {
    json_t *object = json_loads(rp_rows_text(rows, column), 0, NULL);
    if (!json_is_object(object)) rp_db_fail(rows.db, "a stored object is damaged");
    return object;
}
