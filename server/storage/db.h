// One SQLite connection, for one thread at a time. After a failure every call does nothing, so a
// routine checks once, when it finishes its transaction.
#pragma once

#include "core/error.h"
#include "core/memory.h"

#include <jansson.h>
#include <sqlite3.h>

typedef struct rp_db {
    sqlite3 *handle;
    rp_buffer statements;
    bool failed;
    rp_error failure;
} rp_db;

typedef enum rp_db_access { RP_DB_READ, RP_DB_WRITE } rp_db_access;

/// The file must exist.
rp_db *rp_db_open(const char *path, rp_db_access access, rp_error *error);
void rp_db_close(rp_db *db);

void rp_db_begin(rp_db *db, rp_db_access access);

/// Commits, or after a failure rolls back and reports it. Either way the connection is usable
/// again, and all rows are gone.
bool rp_db_finish(rp_db *db, rp_error *error);

/// Fails the transaction, unless it has failed already.
void rp_db_fail(rp_db *db, const char *cause);

/// Runs statements that take no values.
void rp_db_script(rp_db *db, const char *sql);

/// What a statement's `?` stands for. Text and bytes must last while its rows are read.
typedef struct rp_value {
    int type; ///< SQLITE_INTEGER and so on.
    int64_t number;
    const void *data;
} rp_value;

static inline rp_value rp_int(int64_t number) {
    return (rp_value){SQLITE_INTEGER, number};
}

/// NULL is SQL's NULL.
static inline rp_value rp_text(const char *text) {
    return (rp_value){SQLITE_TEXT, -1, text};
}

static inline rp_value rp_blob(rp_bytes bytes) {
    return (rp_value){SQLITE_BLOB, (int64_t)bytes.size, bytes.size ? bytes.data : (const void *)""};
}

typedef struct rp_rows {
    rp_db *db;
    sqlite3_stmt *statement;
} rp_rows;

/// Starts a statement, given its values in order. `sql` must be a constant: it is prepared once and
/// known by its address, so starting it again ends its earlier rows.
#define rp_db_query(db, sql, ...) rp_db_start(db, sql, (const rp_value[]){{0}, __VA_ARGS__})
rp_rows rp_db_start(rp_db *db, const char *sql, const rp_value *values);

/// Runs a statement for its effect.
#define rp_db_run(...) ((void)rp_rows_next(rp_db_query(__VA_ARGS__)))

/// The first column of the first row, or 0 if there is none.
#define rp_db_number(...) rp_rows_first_number(rp_db_query(__VA_ARGS__))
int64_t rp_rows_first_number(rp_rows rows);

/// Moves to the next row, if there is one.
bool rp_rows_next(rp_rows rows);

// A column of the current row. Text and bytes last as long as the row.

static inline int64_t rp_rows_int(rp_rows rows, int column) {
    return sqlite3_column_int64(rows.statement, column);
}

static inline const char *rp_rows_text(rp_rows rows, int column) {
    return (const char *)sqlite3_column_text(rows.statement, column);
}

rp_bytes rp_rows_bytes(rp_rows rows, int column);

/// Text that is a JSON object, for json_decref(). Anything else fails the transaction.
json_t *rp_rows_json(rp_rows rows, int column);
