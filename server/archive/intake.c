#include "archive/catalog.h"
#include "archive/change.h"
#include "archive/internal.h"
#include "archive/store.h"
#include "format/replay_file.h"

#include <sodium.h>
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
static bool find_known(rp_db *db, rp_intake *intake, const char *digest) {
    rp_rows rows = rp_db_query(
        db,
        "SELECT key, id FROM matches WHERE (digest = ?1 AND (key > 0 OR NOT ?2))"
        " OR (id = ?3 AND size = ?4 AND digest IS NULL)",
        rp_text(digest), rp_int(intake->imported), rp_text(intake->id), rp_int(intake->file.size));
    while (rp_rows_next(rows)) {
        if (!has_same_bytes(db, rp_rows_int(rows, 0), intake->file)) continue;
        rp_copy_text(intake->id, sizeof intake->id, rp_rows_text(rows, 1));
        return true;
    }
    return false;
}

static rp_intake_outcome check(rp_intake *intake, rp_archive *archive, const rp_library *library) {
    rp_error *error = &intake->error;
    rp_outline outline = {0};
    const rp_header *header = &outline.header;
    const rp_game *game = rp_replay_inspect(intake->file, library, &outline, error);
    rp_copy_text(intake->id, sizeof intake->id, header->id);

    // A file that is known needs no game.
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool known = find_known(db, intake, rp_digest_of(intake->file).text);
    if (!rp_archive_finish(archive, db, error)) return RP_INTAKE_FAILED;
    if (known) return RP_INTAKE_KNOWN;
    if (!game || !rp_replay_require_end(&outline, error)) return RP_INTAKE_INVALID;
    if (outline.end.tick > (uint32_t)intake->max_hours * 3600 * header->tick_rate) {
        rp_error_set(error, "it is longer than the limit of %d hours", intake->max_hours);
        return RP_INTAKE_TOO_LONG;
    }
    rp_results *results = rp_rerun(intake->file, &outline, game, &intake->limit, error);
    if (!results) return intake->limit.reached ? RP_INTAKE_TOO_LONG : RP_INTAKE_INVALID;
    intake->edition = rp_catalog_find(&archive->catalog, game->name, game->version);
    intake->object = rp_object_create(intake->edition, header, outline.status, results,
                                      intake->imported ? "import" : "upload",
                                      (rp_listing){.is_private = !intake->imported});
    free(results);
    return RP_INTAKE_CHECKED;
}

void rp_intake_check(rp_intake *intake, rp_archive *archive, const rp_library *library) {
    intake->outcome = check(intake, archive, library);
}

static bool id_is_free(rp_db *db, const char *id) {
    return id[0] && !rp_store_has_had(db, id) &&
           !rp_db_number(db, "SELECT 1 FROM live WHERE id = ?", rp_text(id));
}

static void make_id(char id[RP_MATCH_ID_SIZE]) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    for (int i = 0; i < RP_MATCH_ID_LENGTH; i++)
        id[i] = digits[randombytes_uniform(sizeof digits - 1)];
    id[RP_MATCH_ID_LENGTH] = '\0';
}

static rp_intake_outcome store(rp_db *db, rp_intake *intake, rp_archive *archive) {
    rp_digest digest = rp_digest_of(intake->file);
    if (find_known(db, intake, digest.text)) return RP_INTAKE_KNOWN;
    int64_t uploaded = rp_db_number(db, "SELECT upload_bytes FROM server");
    if (!intake->imported && uploaded + (int64_t)intake->file.size > RP_MAX_UPLOADS_SIZE) {
        rp_error_set(&intake->error, "the server holds its limit of %d GiB of uploads",
                     (int)(RP_MAX_UPLOADS_SIZE >> 30));
        return RP_INTAKE_NO_ROOM;
    }
    if (!intake->imported || !id_is_free(db, intake->id)) make_id(intake->id);
    json_object_set_new(intake->object, "id", json_string(intake->id));
    int64_t key = rp_archive_new_key(archive, intake->imported);
    rp_parts_append(db, key, 0, intake->file);
    rp_store_add(db, &(rp_ended_match){key, intake->edition, intake->object, intake->file.size,
                                       digest.text});
    return RP_INTAKE_ADDED;
}

void rp_intake_store(rp_intake *intakes, int count, rp_archive *archive) {
    bool any = false;
    for (int i = 0; i < count; i++) any |= intakes[i].outcome == RP_INTAKE_CHECKED;
    if (!any) return;

    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    for (int i = 0; i < count; i++) {
        if (intakes[i].object) intakes[i].outcome = store(db, &intakes[i], archive);
    }
    rp_error error;
    bool saved = rp_archive_finish(archive, db, &error);
    for (rp_intake *intake = intakes; intake < intakes + count; intake++) {
        if (!saved && intake->object) {
            intake->outcome = RP_INTAKE_FAILED;
            rp_error_set(&intake->error, "cannot save: %s", error.message);
        }
        json_decref(intake->object);
        intake->object = NULL;
    }
}
