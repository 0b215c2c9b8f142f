#include "archive/change.h"
#include "archive/internal.h"
#include "archive/parts.h"
#include "archive/store.h"
#include "format/replay_file.h"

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
static bool find_known(rp_db *db, rp_intake *intake) {
    rp_rows rows =
        rp_db_query(db,
                    "SELECT key, id FROM matches WHERE (digest = ?1 AND (key > 0 OR NOT ?2))"
                    " OR (id = ?3 AND size = ?4 AND digest IS NULL)",
                    rp_text(intake->digest.text), rp_int(intake->imported), rp_text(intake->id),
                    rp_int(intake->file.size));
    while (rp_rows_next(rows)) {
        if (!has_same_bytes(db, rp_rows_int(rows, 0), intake->file)) continue;
        rp_copy_text(intake->id, sizeof intake->id, rp_rows_text(rows, 1));
        return true;
    }
    return false;
}

static bool has_room(rp_archive *archive, rp_db *db, rp_intake *intake) {
    size_t size = intake->file.size;
    if (intake->imported)
        return rp_disk_has_room(&archive->disk, RP_DISK_FOR_MATCHES, size, &intake->error);
    int64_t limit = archive->max_upload_bytes;
    if (rp_db_number(db, "SELECT upload_bytes FROM server") + (int64_t)size <= limit) {
        return rp_disk_has_room(&archive->disk, RP_DISK_FOR_UPLOADS, size, &intake->error);
    }
    bool is_round = limit && limit % (1 << 30) == 0;
    return rp_fail(&intake->error, "the server holds its limit of %" PRId64 " %s of uploads",
                   is_round ? limit >> 30 : limit, is_round ? "GiB" : "bytes");
}

/// Other files may have taken the room while this one was re-run.
static void check_room_again(rp_archive *archive, rp_intake *intake) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool fits = has_room(archive, db, intake);
    bool read = rp_archive_finish(archive, db, &intake->error);
    if (fits && read) return;
    intake->outcome = read ? RP_INTAKE_NO_ROOM : RP_INTAKE_FAILED;
    json_decref(intake->object);
    intake->object = NULL;
}

static rp_intake_outcome check(rp_intake *intake, rp_archive *archive, rp_rerunner *rerunner) {
    rp_error *error = &intake->error;
    rp_outline outline = {0};
    const rp_header *header = &outline.header;
    const rp_game *game = rp_replay_inspect(intake->file, rerunner->library, &outline, error);
    rp_copy_text(intake->id, sizeof intake->id, header->id);

    // A file that is known needs no game.
    intake->digest = rp_digest_of(intake->file);
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool known = find_known(db, intake), fits = has_room(archive, db, intake);
    if (!rp_archive_finish(archive, db, error)) return RP_INTAKE_FAILED;
    if (known) return RP_INTAKE_KNOWN;
    if (!fits) return RP_INTAKE_NO_ROOM;
    if (!game || !rp_replay_require_end(&outline, error)) return RP_INTAKE_INVALID;
    if (outline.end.tick > (uint32_t)intake->max_hours * 3600 * header->tick_rate) {
        rp_error_set(error, "it is longer than the limit of %d hours", intake->max_hours);
        return RP_INTAKE_TOO_LONG;
    }
    rp_rerun_outcome outcome = rp_rerun(rerunner, intake->file, &outline, &intake->object, error);
    if (outcome == RP_RERUN_UNTRUE) return RP_INTAKE_INVALID;
    if (outcome == RP_RERUN_TOO_LONG) return RP_INTAKE_TOO_LONG;
    if (outcome == RP_RERUN_FAILED) return RP_INTAKE_FAILED;
    intake->edition = rp_catalog_find(&archive->catalog, game->name, game->version);
    rp_object_complete(intake->object, intake->edition, intake->imported ? "import" : "upload",
                       (rp_listing){.is_private = !intake->imported});
    return RP_INTAKE_CHECKED;
}

static bool id_is_free(rp_db *db, const char *id) {
    return id[0] && !rp_store_has_had(db, id) &&
           !rp_db_number(db, "SELECT 1 FROM live WHERE id = ?", rp_text(id));
}

static void store_slice(rp_db *db, rp_intake *intake) {
    size_t start = intake->stored_size;
    rp_bytes slice = rp_bytes_up_to(rp_bytes_from(intake->file, start), RP_SLICE_SIZE);
    rp_parts_append(db, intake->key, start, slice);
    intake->stored_size += slice.size;
    rp_parts_set_orphan(db, intake->key, intake->stored_size < intake->file.size);
}

/// Writes all but the last slice, in a transaction each.
static bool store_ahead(rp_intake *intake, rp_archive *archive, const atomic_bool *cancelled,
                        rp_error *error) {
    while (intake->file.size - intake->stored_size > RP_SLICE_SIZE) {
        if (cancelled && *cancelled) return rp_fail(error, "the server is stopping");
        rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
        store_slice(db, intake);
        if (!rp_archive_finish(archive, db, error)) return false;
    }
    return true;
}

static rp_intake_outcome store(rp_db *db, rp_intake *intake) {
    if (find_known(db, intake)) return RP_INTAKE_KNOWN;
    if (!intake->imported || !id_is_free(db, intake->id)) {
        rp_random_code(intake->id, RP_MATCH_ID_LENGTH);
    }
    json_object_set_new(intake->object, "id", json_string(intake->id));
    store_slice(db, intake);
    rp_store_add(db, &(rp_ended_match){intake->key, intake->edition, intake->object,
                                       intake->file.size, intake->digest.text});
    return RP_INTAKE_ADDED;
}

static bool store_checked(rp_intake *intakes, int count, rp_archive *archive,
                          const atomic_bool *cancelled, rp_error *error) {
    bool any = false;
    for (rp_intake *intake = intakes; intake < intakes + count; intake++) {
        if (intake->object) check_room_again(archive, intake);
        if (!intake->object) continue;
        intake->key = rp_archive_new_key(archive, intake->imported);
        if (!store_ahead(intake, archive, cancelled, error)) return false;
        any = true;
    }
    if (!any) return true;
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    for (int i = 0; i < count; i++) {
        if (intakes[i].object) intakes[i].outcome = store(db, &intakes[i]);
    }
    return rp_archive_finish(archive, db, error);
}

void rp_archive_take_in(rp_archive *archive, rp_intake *intakes, int count, rp_rerunner *rerunner) {
    for (int i = 0; i < count; i++) intakes[i].outcome = check(&intakes[i], archive, rerunner);
    rp_rerunner_close(rerunner);
    rp_error error;
    pthread_mutex_lock(&archive->orphans_lock);
    bool saved = store_checked(intakes, count, archive, rerunner->cancelled, &error);
    pthread_mutex_unlock(&archive->orphans_lock);
    for (rp_intake *intake = intakes; intake < intakes + count; intake++) {
        if (!saved && intake->object) {
            intake->outcome = RP_INTAKE_FAILED;
            rp_error_set(&intake->error, "cannot save: %s", error.message);
        }
        json_decref(intake->object);
        intake->object = NULL;
    }
    rp_archive_sweep(archive, rerunner->cancelled);
}
