#include "storage/schema.h"

#include "format/name.h"
#include "model/player_id.h"
#include "model/unicode.h"
#include "sys/file.h"
#include "sys/logger.h"

enum {
    APPLICATION_ID = 0x52504c59,
    MAX_CHECKED_SIZE = 32 << 20, ///< Reading all of a larger file would hold up the start.
};

static int count_of(const rp_asset *const *migrations) {
    int count = 0;
    while (migrations[count]) count++;
    return count;
}

void rp_schema_check(rp_db *db, const char *pragma) {
    rp_rows verdict = rp_db_query(db, pragma);
    if (rp_rows_next(verdict) && strcmp(rp_rows_text(verdict, 0), "ok") != 0) {
        rp_db_fail(db, "it is damaged; restore a backup");
    }
}

rp_db *rp_schema_inspect(const char *path, bool may_be_empty, rp_error *error) {
    rp_db *db = rp_db_open(path, RP_DB_READ, error);
    if (!db) return NULL;
    int64_t version = rp_db_number(db, "PRAGMA user_version");
    int64_t application = rp_db_number(db, "PRAGMA application_id");
    bool empty = !version && !application && !rp_db_number(db, "SELECT 1 FROM sqlite_schema");
    if (empty && !may_be_empty) rp_db_fail(db, "it is empty");
    if (!empty && (application != APPLICATION_ID || version < 1)) {
        rp_db_fail(db, "it is not a Reprise database");
    }
    if (version > count_of(rp_migrations)) {
        rp_db_fail(db, "it is from a newer Reprise; upgrade this one");
    }
    int64_t size =
        rp_db_number(db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if (size <= MAX_CHECKED_SIZE) rp_schema_check(db, "PRAGMA quick_check(1)");
    if (rp_db_finish(db, error)) return db;
    rp_db_close(db);
    return NULL;
}

typedef struct name_function {
    const char *name;
    char *(*text_of)(const char *);
    rp_player_id (*id_of)(const char *);
} name_function;

static void call_name_function(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const name_function *function = sqlite3_user_data(call);
    const char *name = (const char *)sqlite3_value_text(values[0]);
    if (name && function->text_of) sqlite3_result_text(call, function->text_of(name), -1, free);
    if (name && function->id_of) {
        sqlite3_result_text(call, function->id_of(name).text, -1, SQLITE_TRANSIENT);
    }
}

/// For migrations. The schema itself uses none, so that any program can open the file.
static void add_name_functions(rp_db *db) {
    static const name_function functions[] = {{"fold", rp_name_fold},
                                              {"fold_loosely", rp_name_fold_loosely},
                                              {"search_form", rp_name_search_form},
                                              {"id_of_name", .id_of = rp_id_of_name},
                                              {"id_of_guest", .id_of = rp_id_of_guest}};
    for (int i = 0; i < RP_COUNT(functions); i++) {
        sqlite3_create_function(db->handle, functions[i].name, 1,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY,
                                (void *)&functions[i], call_name_function, NULL, NULL);
    }
}

rp_db *rp_schema_open(const char *path, const rp_asset *const *migrations, rp_error *error) {
    rp_db *db = rp_db_open(path, RP_DB_WRITE, error);
    if (!db) return NULL;
    rp_db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                     "PRAGMA journal_size_limit = 8388608; PRAGMA foreign_keys = ON;"
                     "PRAGMA temp_store = MEMORY");
    int version = (int)rp_db_number(db, "PRAGMA user_version"), latest = count_of(migrations);
    if (version < latest) {
        if (version) rp_say(RP_INFO, "upgrading the database from version %d", version);
        add_name_functions(db);
        rp_db_script(db, "PRAGMA cache_size = -65536");
        rp_db_begin(db, RP_DB_WRITE);
        for (; version < latest; version++) {
            rp_db_script(db, (const char *)migrations[version]->bytes);
        }
        rp_db_script(db, rp_path_of("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    APPLICATION_ID, latest)
                             .text);
        rp_db_script(db, "PRAGMA cache_size = -2000");
    }
    if (rp_db_finish(db, error)) return db;
    rp_db_close(db);
    return NULL;
}
