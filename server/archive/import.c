#include "archive/change.h"
#include "archive/internal.h"
#include "archive/store.h"
#include "format/replay_file.h"
#include "storage/parts.h"

#include <inttypes.h>
#include <string.h>

static bool has_same_bytes(rp_db *db, int64_t key, rp_bytes file) {
    rp_buffer stored = {0};
    rp_parts_read(db, key, 0, file.size, &stored);
    bool same = stored.size == file.size && memcmp(stored.data, file.data, file.size) == 0;
    rp_buffer_free(&stored);
    return same;
}

/// Looks among the files that came in, and at the match that the file's header names. An upload
/// does not stand in for an import, which is to be listed.
static bool find_known(rp_db *db, rp_import *import) {
    rp_rows rows =
        rp_db_query(db,
                    "SELECT key, id FROM matches WHERE (digest = ?1 AND (key > 0 OR NOT ?2))"
                    " OR (id = ?3 AND size = ?4 AND digest IS NULL)",
                    rp_text(import->digest.text), rp_int(import->imported), rp_text(import->id),
                    rp_int(import->file.size));
    while (rp_rows_next(rows)) {
        if (!has_same_bytes(db, rp_rows_int(rows, 0), import->file)) continue;
        rp_copy_text(import->id, sizeof import->id, rp_rows_text(rows, 1));
        return true;
    }
    return false;
}

static bool has_room(rp_archive *archive, rp_db *db, rp_import *import) {
    size_t size = import->file.size;
    if (import->imported)
        return rp_disk_has_room(&archive->disk, RP_DISK_FOR_MATCHES, size, &import->error);
    int64_t limit = archive->max_upload_bytes;
    if (rp_db_number(db, "SELECT upload_bytes FROM server") + (int64_t)size <= limit) {
        return rp_disk_has_room(&archive->disk, RP_DISK_FOR_UPLOADS, size, &import->error);
    }
    bool is_round = limit && limit % (1 << 30) == 0;
    return rp_fail(&import->error, "the server holds its limit of %" PRId64 " %s of uploads",
                   is_round ? limit >> 30 : limit, is_round ? "GiB" : "bytes");
}

/// Other files may have taken the room while this one was re-run.
static void check_room_again(rp_archive *archive, rp_import *import) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool fits = has_room(archive, db, import);
    bool read = rp_archive_finish(archive, db, &import->error);
    if (fits && read) return;
    import->outcome = read ? RP_IMPORT_NO_ROOM : RP_IMPORT_FAILED;
    json_decref(import->object);
    import->object = NULL;
}

static rp_import_outcome check(rp_import *import, rp_archive *archive, rp_rerunner *rerunner) {
    rp_error *error = &import->error;
    rp_outline outline = {0};
    const rp_header *header = &outline.header;
    const rp_game *game = rp_replay_inspect(import->file, rerunner->library, &outline, error);
    rp_copy_text(import->id, sizeof import->id, header->id);

    // A file that is known needs no game.
    import->digest = rp_digest_of(import->file);
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool known = find_known(db, import), fits = has_room(archive, db, import);
    if (!rp_archive_finish(archive, db, error)) return RP_IMPORT_FAILED;
    if (known) return RP_IMPORT_KNOWN;
    if (!fits) return RP_IMPORT_NO_ROOM;
    if (!game) return RP_IMPORT_INVALID;
    if (!rp_replay_require_end(&outline, error)) {
        rp_error_set(error,
                     "%s: it is only a part of a match. If it was downloaded while the match was "
                     "live, download it again once that has ended",
                     error->message);
        return RP_IMPORT_INVALID;
    }
    if (outline.end.tick > (uint32_t)import->max_hours * 3600 * header->tick_rate) {
        rp_error_set(error, "it is longer than the limit of %d hours", import->max_hours);
        return RP_IMPORT_TOO_LONG;
    }
    rp_rerun_outcome outcome = rp_rerun(rerunner, import->file, &outline, &import->object, error);
    if (outcome == RP_RERUN_UNTRUE) return RP_IMPORT_INVALID;
    if (outcome == RP_RERUN_TOO_LONG) return RP_IMPORT_TOO_LONG;
    if (outcome == RP_RERUN_FAILED) return RP_IMPORT_FAILED;
    import->game_version = rp_catalog_find(&archive->catalog, game->name, game->version);
    rp_object_complete(import->object, import->game_version, import->imported ? "import" : "upload",
                       (rp_visibility){.is_private = !import->imported});
    return RP_IMPORT_CHECKED;
}

static bool id_is_free(rp_db *db, const char *id) {
    return id[0] && !rp_store_has_had(db, id) &&
           !rp_db_number(db, "SELECT 1 FROM live WHERE id = ?", rp_text(id));
}

static void store_slice(rp_db *db, rp_import *import) {
    size_t start = import->stored_size;
    rp_bytes slice = rp_bytes_up_to(rp_bytes_from(import->file, start), RP_SLICE_SIZE);
    rp_parts_append(db, import->key, start, slice);
    import->stored_size += slice.size;
    rp_parts_set_orphan(db, import->key, import->stored_size < import->file.size);
}

/// Writes all but the last slice, in a transaction each.
static bool store_ahead(rp_import *import, rp_archive *archive, const atomic_bool *cancelled,
                        rp_error *error) {
    while (import->file.size - import->stored_size > RP_SLICE_SIZE) {
        if (cancelled && *cancelled) return rp_fail(error, "the server is stopping");
        rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
        store_slice(db, import);
        if (!rp_archive_finish(archive, db, error)) return false;
    }
    return true;
}

static rp_import_outcome store(rp_db *db, rp_import *import) {
    if (find_known(db, import)) return RP_IMPORT_KNOWN;
    if (!import->imported || !id_is_free(db, import->id)) {
        rp_random_code(import->id, RP_MATCH_ID_LENGTH);
    }
    json_object_set_new(import->object, "id", json_string(import->id));
    store_slice(db, import);
    rp_store_add(db, &(rp_ended_match){import->key, import->game_version, import->object,
                                       import->file.size, import->digest.text});
    return RP_IMPORT_ADDED;
}

static bool store_checked(rp_import *imports, int count, rp_archive *archive,
                          const atomic_bool *cancelled, rp_error *error) {
    bool any = false;
    for (rp_import *import = imports; import < imports + count; import++) {
        if (import->object) check_room_again(archive, import);
        if (!import->object) continue;
        import->key = rp_archive_new_key(archive, import->imported);
        if (!store_ahead(import, archive, cancelled, error)) return false;
        any = true;
    }
    if (!any) return true;
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    for (int i = 0; i < count; i++) {
        if (imports[i].object) imports[i].outcome = store(db, &imports[i]);
    }
    return rp_archive_finish(archive, db, error);
}

void rp_archive_import(rp_archive *archive, rp_import *imports, int count, rp_rerunner *rerunner) {
    for (int i = 0; i < count; i++) imports[i].outcome = check(&imports[i], archive, rerunner);
    rp_rerunner_close(rerunner);
    rp_error error;
    pthread_mutex_lock(&archive->orphans_lock);
    bool saved = store_checked(imports, count, archive, rerunner->cancelled, &error);
    pthread_mutex_unlock(&archive->orphans_lock);
    for (rp_import *import = imports; import < imports + count; import++) {
        if (!saved && import->object) {
            import->outcome = RP_IMPORT_FAILED;
            rp_error_set(&import->error, "cannot save: %s", error.message);
        }
        json_decref(import->object);
        import->object = NULL;
    }
    rp_archive_remove_orphans(archive, rerunner->cancelled);
}
