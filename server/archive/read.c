// A match that ends enters the database before it leaves the feed and the live table. So a lookup
// tries the database, which is authoritative; then the live ones; and then the database again, in
// case it moved meanwhile.
#include "archive/read.h"

#include "archive/internal.h"
#include "search/search.h"
#include "storage/parts.h"

bool rp_archive_list(rp_archive *archive, const rp_query *query, rp_page *page, rp_error *error) {
    rp_live_search(&archive->live, query, page);
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_search(db, query, page);
    return rp_archive_finish(archive, db, error);
}

static rp_lookup finish_lookup(rp_archive *archive, rp_db *db, bool found, const char *what,
                               rp_error *error) {
    if (!rp_archive_finish(archive, db, error)) return RP_LOOKUP_FAILED;
    if (!found) rp_error_set(error, "there is no such %s", what);
    return found ? RP_FOUND : RP_NOT_FOUND;
}

/// Appends the one value that `sql` selects for `name`.
static rp_lookup read_value(rp_archive *archive, const char *sql, const char *name,
                            const char *what, rp_buffer *bytes, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows row = rp_db_query(db, sql, rp_text(name));
    bool found = rp_rows_next(row);
    rp_bytes value = found ? rp_rows_bytes(row, 0) : (rp_bytes){0};
    rp_buffer_append(bytes, value.data, value.size);
    return finish_lookup(archive, db, found, what, error);
}

rp_lookup rp_archive_object(rp_archive *archive, const char *id, rp_buffer *text, rp_error *error) {
    static const char sql[] = "SELECT object FROM matches WHERE id = ?";
    rp_lookup lookup = read_value(archive, sql, id, "match", text, error);
    if (lookup == RP_FOUND || rp_live_object(&archive->live, id, text)) return RP_FOUND;
    return read_value(archive, sql, id, "match", text, error);
}

rp_lookup rp_archive_build(rp_archive *archive, const char *hash, rp_buffer *wasm,
                           rp_error *error) {
    return read_value(archive, "SELECT wasm FROM builds WHERE hash = ?", hash, "build", wasm,
                      error);
}

json_t *rp_archive_leaderboard(rp_archive *archive, const rp_game_version *game_version,
                               const char *mode, int limit, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    json_t *entries = rp_search_leaderboard(db, game_version, mode, limit);
    if (rp_archive_finish(archive, db, error)) return entries;
    json_decref(entries);
    return NULL;
}

int64_t rp_archive_removals(rp_archive *archive) {
    return archive->removals;
}

static rp_lookup open_ended(rp_replay_reader *source, const char *id, rp_error *error) {
    rp_db *db = rp_archive_begin(source->archive, RP_DB_READ);
    rp_rows row = rp_db_query(db, "SELECT key, size, ticks FROM matches WHERE id = ?", rp_text(id));
    bool found = rp_rows_next(row);
    if (found) {
        source->key = rp_rows_int(row, 0);
        source->progress =
            (rp_feed_progress){(size_t)rp_rows_int(row, 1), (uint32_t)rp_rows_int(row, 2), true};
    }
    return finish_lookup(source->archive, db, found, "match", error);
}

rp_lookup rp_replay_reader_open(rp_replay_reader *source, rp_archive *archive, const char *id,
                                bool spectator, rp_error *error) {
    *source = (rp_replay_reader){archive};
    rp_copy_text(source->id, sizeof source->id, id);
    if (open_ended(source, id, error) == RP_FOUND) return RP_FOUND;
    source->live = (spectator ? rp_feed_open : rp_feed_open_uncounted)(archive->live.feed, id);
    if (!source->live) return open_ended(source, id, error);
    source->progress = rp_feed_read(source->live, 0, 0, &(rp_buffer){0});
    return RP_FOUND;
}

void rp_replay_reader_close(rp_replay_reader *source) {
    rp_feed_close(source->live);
    source->live = NULL;
}

bool rp_replay_reader_read(rp_replay_reader *source, size_t offset, size_t max_size,
                           rp_buffer *bytes, rp_error *error) {
    // A slow reader must not keep a whole ended match in the feed.
    if (source->live && source->progress.ended &&
        open_ended(source, source->id, error) == RP_FOUND) {
        rp_replay_reader_close(source);
    }
    if (source->live) {
        source->progress = rp_feed_read(source->live, offset, max_size, bytes);
        return !source->progress.withdrawn || rp_fail(error, "the match's host is out of reach");
    }
    size_t size = source->progress.size, before = bytes->size;
    size_t wanted = offset < size ? (size_t)rp_min(size - offset, max_size) : 0;
    if (!wanted) return true;
    rp_db *db = rp_archive_begin(source->archive, RP_DB_READ);
    rp_parts_read(db, source->key, offset, wanted, bytes);
    return finish_lookup(source->archive, db, bytes->size - before == wanted, "match", error) ==
           RP_FOUND;
}
