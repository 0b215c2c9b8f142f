#include "archive/tokens.h"

#include "archive/catalog.h"
#include "archive/internal.h"
#include "format/name.h"

#include <time.h>

/// 200 bits, so a plain hash is enough. The prefix lets a scanner find one that has leaked.
enum { RANDOM_LENGTH = 40 };
static const char prefix[] = "rpt_";

static void add_row(rp_db *db, const char *folded_name, bool revokes, rp_buffer *token) {
    char secret[RANDOM_LENGTH + 1];
    rp_random_code(secret, RANDOM_LENGTH);
    rp_buffer_print(token, "%s%s", prefix, secret);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    rp_db_run(db,
              "INSERT INTO tokens SELECT ?1, ?2, max(?3, coalesce(max(made_at), 0) + 1), ?4"
              " FROM tokens WHERE name = ?2",
              rp_text(rp_digest_of(rp_buffer_bytes(token)).text), rp_text(folded_name),
              rp_int(now.tv_sec * RP_SECOND + now.tv_nsec / 1000), rp_int(revokes));
}

static bool replace(rp_archive *archive, const char *name, bool revokes, rp_buffer *token,
                    rp_error *error) {
    char *folded = rp_name_fold(name);
    rp_db *db = rp_archive_begin_with_reserve(archive);
    if (revokes &&
        !rp_db_number(db, "SELECT 1 FROM valid_tokens WHERE name = ?", rp_text(folded))) {
        rp_db_fail(db, "this name has no token");
    }
    add_row(db, folded, revokes, token);
    const bool done = rp_archive_finish(archive, db, error);
    free(folded);
    return done;
}

bool rp_archive_make_token(rp_archive *archive, const char *name, rp_buffer *token,
                           rp_error *error) {
    return replace(archive, name, false, token, error);
}

bool rp_archive_revoke_token(rp_archive *archive, const char *name, rp_error *error) {
    rp_buffer unused = {0};
    const bool done = replace(archive, name, true, &unused, error);
    rp_buffer_free(&unused);
    return done;
}

bool rp_archive_list_tokens(rp_archive *archive, rp_buffer *text, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows rows = rp_db_query(
        db, "SELECT name, strftime('%Y-%m-%dT%H:%M:%SZ', made_at / 1000000, 'unixepoch')"
            " FROM valid_tokens ORDER BY name");
    while (rp_rows_next(rows)) {
        rp_buffer_print(text, "%s%s: made %s", text->size ? "\n" : "", rp_rows_text(rows, 0),
                        rp_rows_text(rows, 1));
    }
    if (!text->size) rp_buffer_print(text, "There are no tokens.");
    return rp_archive_finish(archive, db, error);
}

rp_lookup rp_archive_find_token(rp_archive *archive, rp_bytes token, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    const bool found = rp_db_number(db, "SELECT 1 FROM valid_tokens WHERE hash = ?",
                                    rp_text(rp_digest_of(token).text));
    if (!rp_archive_finish(archive, db, error)) return RP_LOOKUP_FAILED;
    if (!found) rp_error_set(error, "the token is wrong, or has been replaced or revoked");
    return found ? RP_FOUND : RP_NOT_FOUND;
}
