#include "archive/change.h"
#include "archive/internal.h"
#include "archive/outcomes.h"
#include "archive/store.h"
#include "storage/parts.h"

static const rp_time slice_time = 30 * RP_MILLISECOND;
/// About what removing a match writes to the log beside its replay, in bytes.
enum { REMOVAL_OVERHEAD = 16 << 10 };

bool rp_archive_delete(rp_archive *archive, const char *id, rp_error *error) {
    rp_db *db = rp_archive_begin_with_reserve(archive);
    int64_t key = rp_store_require_ended(archive, db, id);
    if (key > 0) rp_outcomes_void(db, id);
    if (key) rp_store_remove(db, key);
    bool deleted = rp_archive_finish(archive, db, error);
    archive->removals += deleted;
    return deleted;
}

bool rp_archive_prune(rp_archive *archive, int64_t before, rp_pruning *pruning, rp_error *error) {
    bool has_outcomes; // Ratings must not lose the matches that go.
    if (!rp_archive_add_old_outcomes(archive, &has_outcomes, error)) return false;
    if (!has_outcomes) return true;
    rp_pruning next = *pruning;
    rp_db *db = rp_archive_begin_with_reserve(archive);
    int64_t written = 0; // Bounded, so that it fits in the disk's reserve.
    for (rp_time deadline = rp_now() + slice_time;
         written < RP_SLICE_SIZE && rp_now() < deadline;) {
        rp_rows row =
            rp_db_query(db,
                        "SELECT key, dated <= ? AND key NOT IN (SELECT match FROM bests), size"
                        " FROM matches WHERE key > ? ORDER BY key LIMIT 1",
                        rp_int(before), rp_int(next.last_key ? next.last_key : INT64_MIN));
        next.done = !rp_rows_next(row);
        if (next.done) break;
        next.last_key = rp_rows_int(row, 0);
        if (!rp_rows_int(row, 1)) continue;
        rp_store_remove(db, next.last_key);
        next.removed++;
        written += rp_rows_int(row, 2) + REMOVAL_OVERHEAD;
    }
    if (!rp_archive_finish(archive, db, error)) return false;
    archive->removals += next.removed - pruning->removed;
    *pruning = next;
    return true;
}

void rp_archive_remove_orphans(rp_archive *archive, const atomic_bool *cancelled) {
    rp_error ignored;
    for (bool more = true; more && !(cancelled && *cancelled);) {
        pthread_mutex_lock(&archive->orphans_lock);
        rp_db *db = rp_archive_begin(archive, RP_DB_READ);
        int64_t key = rp_db_number(db, "SELECT match FROM strays");
        more = rp_archive_finish(archive, db, &ignored) && key;
        if (more) {
            db = rp_archive_begin_with_reserve(archive);
            rp_parts_discard(db, key);
            more = rp_archive_finish(archive, db, &ignored);
        }
        pthread_mutex_unlock(&archive->orphans_lock);
    }
}

bool rp_archive_refresh_some_names(rp_archive *archive) {
    if (!atomic_exchange(&archive->has_stale_names, false)) return false;
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    bool more = true;
    for (rp_time deadline = rp_now() + slice_time; more && rp_now() < deadline;) {
        more = rp_terms_refresh_next(db);
    }
    bool saved = rp_archive_finish(archive, db, &(rp_error){""});
    if (more || !saved) archive->has_stale_names = true;
    return more && saved;
}

void rp_archive_refresh_names(rp_archive *archive) {
    while (rp_archive_refresh_some_names(archive)) continue;
}
