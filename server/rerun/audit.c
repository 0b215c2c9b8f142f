#include "rerun/audit.h"

#include "model/object.h"
#include "model/requests.h"
#include "rerun/rerun.h"
#include "storage/parts.h"
#include "storage/schema.h"

#include <string.h>

enum { RECENT_MATCHES = 100 };
static const rp_time recent_time = 5 * RP_SECOND;

/// A game can keep its state as it was and still report it otherwise. It may add columns.
static bool same_results(const json_t *stored, const json_t *fresh) {
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(fresh, "stats"), name, value) {
        const json_t *earlier = json_object_get(json_object_get(stored, "stats"), name);
        if (earlier && !json_equal(earlier, value)) return false;
    }
    return rp_object_same_standings(stored, fresh);
}

static rp_rerun_outcome compare(rp_bytes file, const json_t *stored, rp_rerunner *rerunner,
                                rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error) || !rp_replay_require_end(&outline, error)) {
        return RP_RERUN_UNTRUE;
    }
    json_t *fresh;
    rp_rerun_outcome outcome = rp_rerun(rerunner, file, &outline, &fresh, error);
    // The results of an interrupted match can be from before its last tick.
    if (fresh && outline.status != RP_STATUS_INTERRUPTED && !same_results(stored, fresh)) {
        rp_error_set(error, "differs from tick %u: %s reports other results at the end",
                     outline.end.tick, outline.header.rules.game);
        outcome = RP_RERUN_UNTRUE;
    }
    json_decref(fresh);
    return outcome;
}

/// `row` begins with a match's key and object. RP_RERUN_FAILED fails the transaction too.
/// The error names the match: in full, unless it is `for_log` and the match is unlisted.
static rp_rerun_outcome audit(rp_rows row, rp_rerunner *rerunner, bool for_log, rp_error *error) {
    rp_buffer file = {0};
    json_t *stored = rp_rows_json(row, 1);
    rp_parts_read(row.db, rp_rows_int(row, 0), 0, RP_MAX_REPLAY_SIZE, &file);
    *error = row.db->failure;
    rp_rerun_outcome outcome =
        row.db->failed ? RP_RERUN_FAILED : compare(rp_buffer_bytes(&file), stored, rerunner, error);
    if (outcome == RP_RERUN_FAILED) rp_db_fail(row.db, error->message);
    bool is_secret = for_log && rp_rows_int(row, 0) < 0;
    rp_match_label label = rp_match_label_of(rp_member_text(stored, "id"), is_secret);
    if (outcome) rp_error_set(error, "%s: %s", label.text, error->message);
    json_decref(stored);
    rp_buffer_free(&file);
    return outcome;
}

bool rp_audit_recent(rp_db *db, int64_t game_version, rp_module module, rp_error *error) {
    rp_rerunner rerunner = {&(rp_library){&module, 1}, rp_now() + recent_time};
    // An interrupted match may be one that crashes its game.
    rp_rows rows =
        rp_db_query(db,
                    "SELECT key, object FROM matches WHERE edition = ?"
                    " AND object ->> 'status' != 'interrupted' ORDER BY dated DESC LIMIT ?",
                    rp_int(game_version), rp_int(RECENT_MATCHES));
    rp_rerun_outcome outcome = RP_RERUN_TRUE;
    while (outcome == RP_RERUN_TRUE && rp_rows_next(rows))
        outcome = audit(rows, &rerunner, true, error);
    rp_rerunner_close(&rerunner);
    return outcome != RP_RERUN_UNTRUE;
}

/// Takes the match after `*key`, if there is one. A transaction each keeps a running server's log
/// from growing meanwhile.
static bool audit_next(rp_db *db, int64_t *key, rp_rerunner *rerunner, FILE *report,
                       rp_audit_totals *totals) {
    rp_rows row = rp_db_query(db,
                              "SELECT matches.key, object, name, version FROM matches"
                              " JOIN editions ON edition = editions.key"
                              " WHERE matches.key > ? ORDER BY matches.key LIMIT 1",
                              rp_int(*key));
    if (!rp_rows_next(row)) return false;
    *key = rp_rows_int(row, 0);
    rp_error error;
    const rp_module *module = rp_library_find(rerunner->library, rp_rows_text(row, 2),
                                              (uint32_t)rp_rows_int(row, 3), &error);
    if (!module) {
        totals->without_game++;
    } else if (audit(row, rerunner, false, &error) == RP_RERUN_TRUE) {
        totals->same++;
    } else if (!db->failed) {
        totals->different++;
        fprintf(report, "%s\n", error.message);
    }
    return true;
}

bool rp_audit_all(const char *path, const rp_library *library, FILE *report,
                  rp_audit_totals *totals, rp_error *error) {
    rp_db *db = rp_schema_inspect(path, false, error);
    if (!db) return false;
    rp_schema_check(db, "PRAGMA integrity_check(1)");
    rp_rerunner rerunner = {library};
    bool sound, more = true;
    for (int64_t key = INT64_MIN; (sound = rp_db_finish(db, error)) && more;) {
        more = audit_next(db, &key, &rerunner, report, totals);
    }
    rp_rerunner_close(&rerunner);
    rp_db_close(db);
    return sound;
}
