// Restoring the matches that were live when the server last stopped, or when another host did.
#include "archive/internal.h"
#include "archive/journal.h"
#include "core/replay.h"
#include "storage/parts.h"
#include "sys/logger.h"

enum {
    MAX_STALLS = 10, ///< For a match that ends the process in a way that the guard cannot catch.
    STEPS_A_SECOND = 10,
};

typedef struct stored_match {
    rp_live_match *match;
    json_t *object; ///< As it was last shown.
    json_t *latest; ///< With the newest results that were stored.
    rp_buffer file;
    int64_t resumed_tick, stalls;
} stored_match;

static rp_match_label label_of(const rp_live_match *match) {
    return rp_match_label_of(match->id, match->visibility.is_private);
}

static const rp_game_version *game_version_by_key(const rp_catalog *catalog, int64_t key) {
    const rp_game_version *game_version = catalog->game_versions;
    while (game_version->key != key) game_version++;
    return game_version;
}

static stored_match read_stored_match(rp_archive *archive, rp_rows row) {
    rp_live_match *match = RP_NEW(rp_live_match);
    stored_match stored = {match};
    match->key = rp_rows_int(row, 0);
    rp_copy_text(match->id, sizeof match->id, rp_rows_text(row, 1));
    match->game_version = game_version_by_key(&archive->catalog, rp_rows_int(row, 2));
    match->visibility = (rp_visibility){.is_private = match->key < 0,
                                        .rankable = rp_rows_int(row, 3),
                                        .delay_seconds = (int)rp_rows_int(row, 4)};
    match->tick = (uint32_t)rp_rows_int(row, 5);
    match->reached_at = rp_rows_int(row, 6) - archive->live.clock_offset;
    stored.object = rp_rows_json(row, 7);
    rp_object_read_group(stored.object, &match->visibility);
    match->ending = rp_rows_text(row, 8) ? rp_rows_json(row, 8) : NULL;
    stored.resumed_tick = rp_rows_int(row, 9);
    stored.stalls = rp_rows_int(row, 10);
    stored.latest = rp_rows_json(row, 11);
    rp_live_restore_ids(match, stored.latest);
    rp_parts_read(row.db, match->key, 0, RP_MAX_REPLAY_SIZE, &stored.file);
    match->folded = stored.file.size;
    match->has_row = true;
    return stored;
}

static bool read_stored_matches(rp_archive *archive, rp_buffer *stored_matches, rp_error *error) {
    rp_map matches = {0};
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_journal_resume_clock(db, &archive->live);
    rp_rows rows = rp_db_query(
        db,
        "SELECT key, id, edition, rankable, delay, tick, reached_at, object, ending, resumed_tick,"
        " stalls, coalesce(latest, object) FROM live"
        " WHERE edition IN (SELECT key FROM editions) ORDER BY id");
    while (rp_rows_next(rows)) {
        stored_match stored = read_stored_match(archive, rows);
        rp_buffer_append(stored_matches, &stored, sizeof stored);
        rp_map_add(&matches, stored.match);
    }
    rp_journal_read(db, &archive->live, &matches);
    rp_map_free(&matches);
    return rp_archive_finish(archive, db, error);
}

/// Writes down this attempt before any game code runs, since that may be the end of the process.
static void count_attempt(rp_archive *archive, const rp_buffer *stored_matches) {
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    for (int i = 0; i < RP_LENGTH(stored_match, stored_matches); i++) {
        stored_match *stored = &RP_ITEMS(stored_match, stored_matches)[i];
        stored->stalls = stored->match->tick > stored->resumed_tick ? 0 : stored->stalls + 1;
        rp_db_run(db, "UPDATE live SET resumed_tick = ?, stalls = ? WHERE key = ?",
                  rp_int(stored->match->tick), rp_int(stored->stalls), rp_int(stored->match->key));
    }
    rp_error error;
    if (!rp_archive_finish(archive, db, &error)) {
        rp_say(RP_WARNING, "cannot note this start in the database");
    }
}

/// Gives a match whose game cannot run it an end record, and the results that were last stored.
/// If those are from before its end, it says so and does not rank.
static void interrupt(stored_match *stored, rp_outline *outline) {
    rp_live_match *match = stored->match;
    rp_error error;
    size_t size = stored->file.size;
    rp_replay_interrupt(&stored->file, outline, match->tick);
    rp_bytes file = rp_buffer_bytes(&stored->file), end = rp_bytes_from(file, size);
    rp_replay_outline_more(file, outline, &error);
    rp_buffer_append(&match->unfolded, end.data, end.size);
    match->tick = outline->end.tick;
    match->unsaved = true;

    match->ending = json_deep_copy(stored->latest);
    json_int_t results_tick = rp_member_int(match->ending, "ticks");
    if (results_tick < match->tick) {
        json_object_set_new(match->ending, "results_tick", json_integer(results_tick));
        rp_object_unrank(match->ending);
    }
    rp_object_set_status(match->ending, match->game_version, RP_STATUS_INTERRUPTED);
    json_object_update_new(match->ending,
                           json_pack("{sI si}", "ticks", (json_int_t)match->tick, "spectators", 0));
}

/// Cuts the log into steps again. A match never runs faster than its tick rate, so each tick is
/// taken to have been played at the latest moment that it can have been.
static void rebuild_steps(const stored_match *stored, const rp_outline *outline, rp_time now) {
    rp_live_match *match = stored->match;
    const rp_header *header = &outline->header;
    rp_bytes file = rp_buffer_bytes(&stored->file);
    rp_time end_due = match->reached_at + match->visibility.delay_seconds * RP_SECOND;
    int64_t hidden_ticks =
        (rp_max(0, end_due - now) * header->tick_rate + RP_SECOND - 1) / RP_SECOND;
    uint32_t stride = (uint32_t)rp_max(1, header->tick_rate / STEPS_A_SECOND);
    rp_log_cursor cursor = {.offset = outline->log_offset}, next = cursor;
    rp_record record;
    for (uint32_t tick = (uint32_t)rp_max(0, match->tick - hidden_ticks);; tick += stride) {
        bool last = tick >= match->tick;
        size_t start = cursor.offset;
        while (rp_log_read(file, &header->layout, &next, &record) == RP_WIRE_OK &&
               (last || record.tick < tick)) {
            cursor = next;
        }
        next = cursor;
        rp_step step = {.tick = last ? match->tick : tick};
        step.due = end_due - (match->tick - step.tick) * RP_SECOND / header->tick_rate;
        rp_buffer_append(&step.bytes, file.data + start, cursor.offset - start);
        rp_sharing_add_step(match, step, now);
        if (last) return;
    }
}

static void resume_or_interrupt(stored_match *stored, rp_outline *outline,
                                rp_resume_function *resume, void *context) {
    rp_live_match *match = stored->match;
    const rp_game *game = match->game_version->game;
    rp_error cause;
    if (stored->stalls >= MAX_STALLS) {
        rp_error_set(&cause, "it has not advanced in many restarts");
        game = NULL;
    } else if (!game) {
        rp_error_set(&cause, "%s version %u is not installed", match->game_version->name,
                     match->game_version->version);
    }
    if (game &&
        resume(context, rp_buffer_bytes(&stored->file), match->tick, match->visibility, &cause)) {
        rp_say(RP_INFO, "match %s waits for its players at tick %u", label_of(match).text,
               match->tick);
    } else {
        rp_say(RP_WARNING, "match %s is interrupted: %s", label_of(match).text, cause.message);
        interrupt(stored, outline);
    }
}

static bool restore(rp_archive *archive, stored_match *stored, rp_resume_function *resume,
                    void *context, rp_error *error) {
    rp_live_match *match = stored->match;
    rp_outline outline;
    rp_buffer_append(&stored->file, match->unfolded.data, match->unfolded.size);
    if (!rp_replay_outline(rp_buffer_bytes(&stored->file), &outline, error) ||
        (outline.end.offset < stored->file.size && !rp_fail(error, "its last record is cut"))) {
        return rp_fail_in(error, label_of(match).text);
    }
    rp_buffer_append(&match->header, stored->file.data, outline.log_offset);
    if (!match->ending) resume_or_interrupt(stored, &outline, resume, context);
    if (match->unsaved) archive->unsaved_since = rp_now();
    match->is_shared = archive->sharing; // Another host may have taken it meanwhile.
    rebuild_steps(stored, &outline, rp_now());
    rp_live_add(&archive->live, match, stored->object);
    stored->match = NULL;
    return true;
}

static void free_stored_match(stored_match *stored) {
    if (stored->match) rp_live_match_free(stored->match);
    json_decref(stored->object);
    json_decref(stored->latest);
    rp_buffer_free(&stored->file);
}

static bool was_resumed(void *request, rp_bytes file, uint32_t tick, rp_visibility visibility,
                        rp_error *error) {
    (void)file, (void)tick, (void)visibility;
    return ((rp_request *)request)->status == RP_STATUS_LIVE ||
           rp_fail(error, "this host's build of its game cannot go on with it");
}

void rp_archive_adopt(rp_archive *archive, rp_request *request) {
    json_t *row = json_loadb((const char *)request->about.data, request->about.size, 0, NULL);
    json_t *object = json_object_get(row, "object"), *ending = json_object_get(row, "ending");
    rp_live_match *match = RP_NEW(rp_live_match);
    stored_match stored = {match, json_incref(object), json_incref(json_object_get(row, "latest"))};
    memcpy(match->id, request->id, sizeof match->id);
    match->game_version = rp_catalog_find(&archive->catalog, rp_member_text(object, "game"),
                                          (uint32_t)rp_member_int(object, "version"));
    match->visibility =
        (rp_visibility){.is_private = !json_is_false(json_object_get(object, "private")),
                        .rankable = rp_member_int(row, "rankable"),
                        .delay_seconds = (int)rp_member_int(row, "delay")};
    rp_object_read_group(object, &match->visibility);
    match->key = rp_archive_new_key(archive, !match->visibility.is_private);
    match->tick = request->tick;
    match->reached_at = rp_now(); // Two hosts' clocks cannot be compared, so its delay begins anew.
    match->ending = json_is_object(ending) ? json_incref(ending) : NULL;
    match->unfolded = request->bytes;
    match->unsaved = true;
    request->bytes = (rp_buffer){0};
    rp_live_restore_ids(match, stored.latest);
    rp_error error = {"it is damaged, or here already"};
    if (!match->game_version || rp_map_find(&archive->live.matches, match->id) ||
        !restore(archive, &stored, was_resumed, request, &error)) {
        rp_say(RP_ERROR, "cannot take over match %s: %s", label_of(match).text, error.message);
    }
    free_stored_match(&stored);
    json_decref(row);
    rp_request_free(request);
}

bool rp_archive_recover(rp_archive *archive, rp_resume_function *resume, void *context,
                        rp_error *error) {
    rp_buffer stored_matches = {0};
    bool sound = read_stored_matches(archive, &stored_matches, error);
    if (sound) count_attempt(archive, &stored_matches);
    for (int i = 0; i < RP_LENGTH(stored_match, &stored_matches); i++) {
        stored_match *stored = &RP_ITEMS(stored_match, &stored_matches)[i];
        sound = sound && restore(archive, stored, resume, context, error);
        free_stored_match(stored);
    }
    rp_buffer_free(&stored_matches);
    return sound || rp_fail(error, "cannot read the live matches of %s: %s", archive->path.text,
                            error->message);
}
