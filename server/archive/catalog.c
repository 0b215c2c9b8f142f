#include "archive/catalog.h"

#include "format/results.h"
#include "model/json.h"
#include "rerun/audit.h"
#include "sys/logger.h"

#include <sodium.h>
#include <string.h>

enum { MAX_MODULE_SIZE = 1 << 29 };

rp_digest rp_digest_of(rp_bytes bytes) {
    uint8_t hash[RP_DIGEST_SIZE / 2];
    rp_digest digest;
    crypto_generichash(hash, sizeof hash, bytes.data, bytes.size, NULL, 0);
    sodium_bin2hex(digest.text, sizeof digest.text, hash, sizeof hash);
    return digest;
}

/// "" if the file cannot be read.
static rp_digest read_and_digest(const char *path, rp_buffer *contents) {
    bool read = path && rp_file_read(path, MAX_MODULE_SIZE, contents, &(rp_error){""});
    return read ? rp_digest_of(rp_buffer_bytes(contents)) : (rp_digest){""};
}

static bool store_game_version(rp_db *db, const rp_module *module, const char *fingerprint) {
    const rp_game *game = module->game;
    rp_buffer wasm = {0};
    rp_digest build =
        read_and_digest(module->path ? rp_module_wasm_path(module).text : NULL, &wasm);
    rp_error mismatch;
    if (build.text[0] && !rp_module_check_wasm(module, rp_buffer_bytes(&wasm), &mismatch)) {
        rp_say(RP_ERROR, "not hosting %s: %s", game->name, mismatch.message);
        rp_buffer_free(&wasm);
        return false;
    }
    json_t *description = rp_game_json(game, build.text[0] ? build.text : NULL);
    char *text = rp_json_text(description);
    // Looking first lets the server start on a disk that is full.
    if (!rp_db_number(db, "SELECT 1 FROM editions WHERE fingerprint = ? AND description = ?",
                      rp_text(fingerprint), rp_text(text))) {
        rp_db_run(db, "INSERT OR IGNORE INTO builds SELECT ?1, ?2 WHERE ?1 != ''",
                  rp_text(build.text), rp_blob(rp_buffer_bytes(&wasm)));
        rp_db_run(db,
                  "INSERT INTO editions VALUES (NULL, ?1, ?2, ?3, ?4)"
                  " ON CONFLICT DO UPDATE SET fingerprint = ?3, description = ?4",
                  rp_text(game->name), rp_int(game->version), rp_text(fingerprint), rp_text(text));
    }
    free(text);
    json_decref(description);
    rp_buffer_free(&wasm);
    return true;
}

static bool admit(rp_db *db, const rp_module *module) {
    const rp_game *game = module->game;
    rp_buffer contents = {0};
    rp_digest fingerprint = read_and_digest(module->path, &contents);
    rp_buffer_free(&contents);
    int64_t changed = rp_db_number(
        db, "SELECT key FROM editions WHERE name = ? AND version = ? AND fingerprint != ?",
        rp_text(game->name), rp_int(game->version), rp_text(fingerprint.text));
    rp_error difference;
    if (changed && !rp_audit_recent(db, changed, *module, &difference)) {
        rp_say(RP_ERROR,
               "not hosting %s: its rules have changed, but it still claims to be version %u; raise"
               " the version (%s; reprise-server verify lists every such match)",
               game->name, game->version, difference.message);
        return false;
    }
    return store_game_version(db, module, fingerprint.text);
}

/// Which games are installed is known from `library`, or else from an `earlier` catalog.
static void read_game_versions(rp_catalog *catalog, rp_db *db, const rp_library *library,
                               const rp_catalog *earlier) {
    rp_buffer game_versions = {0};
    rp_rows rows = rp_db_query(
        db, "SELECT key, name, version, description FROM editions ORDER BY name, version DESC");
    while (rp_rows_next(rows)) {
        rp_game_version game_version = {.key = rp_rows_int(rows, 0),
                                        .version = (uint32_t)rp_rows_int(rows, 2),
                                        .description = rp_rows_json(rows, 3)};
        rp_copy_text(game_version.name, sizeof game_version.name, rp_rows_text(rows, 1));
        const rp_module *module = library ? rp_library_find(library, game_version.name,
                                                            game_version.version, &(rp_error){""})
                                          : NULL;
        const rp_game_version *known =
            earlier ? rp_catalog_find(earlier, game_version.name, game_version.version) : NULL;
        game_version.game = module ? module->game : known ? known->game : NULL;
        json_object_set_new(game_version.description, "installed", json_boolean(game_version.game));
        rp_buffer_append(&game_versions, &game_version, sizeof game_version);
    }
    *catalog = (rp_catalog){RP_ITEMS(rp_game_version, &game_versions),
                            RP_LENGTH(rp_game_version, &game_versions)};
}

bool rp_catalog_load(rp_catalog *catalog, rp_db *db, rp_library *library, rp_error *error) {
    int kept = 0;
    rp_db_begin(db, RP_DB_READ);
    for (int i = 0; i < library->count; i++) {
        rp_module module = library->modules[i];
        if (admit(db, &module)) {
            library->modules[kept++] = module;
        } else {
            rp_module_unload(&module);
        }
    }
    library->count = kept;
    read_game_versions(catalog, db, library, NULL);
    return rp_db_finish(db, error);
}

rp_catalog *rp_catalog_reread(const rp_catalog *catalog, rp_db *db) {
    rp_catalog *fresh = RP_NEW(rp_catalog);
    read_game_versions(fresh, db, NULL, catalog);
    return fresh;
}

static void free_game_versions(rp_catalog *catalog) {
    for (int i = 0; i < catalog->count; i++) json_decref(catalog->game_versions[i].description);
    free(catalog->game_versions);
}

void rp_catalog_settle(rp_catalog *catalog, rp_catalog *fresh, bool committed) {
    while (catalog->newer) catalog = catalog->newer;
    if (committed && fresh->count > catalog->count) {
        catalog->newer = fresh;
    } else {
        free_game_versions(fresh);
        free(fresh);
    }
}

void rp_catalog_free(rp_catalog *catalog) {
    for (rp_catalog *each = catalog->newer, *next; each; each = next) {
        next = each->newer;
        free_game_versions(each);
        free(each);
    }
    free_game_versions(catalog);
    *catalog = (rp_catalog){0};
}
