// The thread that takes hosts' requests, and commits all matches together.
#include "archive/accounts.h"
#include "archive/journal.h"
#include "storage/parts.h"
#include "storage/subjects.h"
#include "sys/logger.h"
#include "sys/thread.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

static const rp_time commit_interval = 100 * RP_MILLISECOND;
static const rp_time fold_interval = 30 * RP_SECOND;
/// Requests gather for this long, so that the thread does not wake for each.
static const rp_time poll_interval = 20 * RP_MILLISECOND;
static const rp_time stop_timeout = RP_SECOND;
/// How long players wait for a match's end to be confirmed, before they are told of it anyway.
static const rp_time confirmation_timeout = RP_SECOND;

static const char cannot_save_name[] = "the server cannot save a new name now";

/// Queued last.
static rp_request stop_request;

typedef struct unsaved_room {
    char code[RP_ROOM_CODE_SIZE];
    rp_buffer bytes;
} unsaved_room;

typedef struct writer {
    rp_archive *archive;
    rp_buffer waiting;      ///< Of rp_request *: those that are answered after a commit.
    rp_map rooms;           ///< Of unsaved_room.
    rp_buffer shared_rooms; ///< Their entries, in a cluster.
    rp_buffer dropped;      ///< Of int64_t: the keys of matches that are to leave the disk.
    bool urgent;            ///< Someone waits for the next commit.
    bool troubled;          ///< The last one failed.
    bool stopping;
    rp_time next_commit, next_fold, committed_at;
} writer;

static void answer_after_commit(writer *self, rp_request *request) {
    rp_buffer_append(&self->waiting, &request, sizeof request);
    self->urgent = true;
}

static void note_unsaved(writer *self, rp_live_match *match, rp_time now) {
    match->unsaved = true;
    if (!self->archive->unsaved_since) self->archive->unsaved_since = now;
}

/// A seat is whose its name was when the archive first saw it, whatever becomes of the name.
static void note_results(writer *self, rp_live_match *match, const rp_results *results) {
    rp_live_note_results(match, results);
    if (!rp_live_has_new_names(match, results)) return;
    rp_db *db = rp_archive_begin(self->archive, RP_DB_READ);
    rp_live_find_ids(&self->archive->live, match, db, results);
    rp_archive_finish(self->archive, db, &(rp_error){""}); // Or the next results try again.
}

static void begin(writer *self, rp_request *request, rp_time now) {
    rp_archive *archive = self->archive;
    rp_header header;
    rp_header_read(rp_buffer_bytes(&request->bytes), &header, &(size_t){0}, &(rp_error){""});
    rp_live_match *match = RP_NEW(rp_live_match);
    memcpy(match->id, request->id, sizeof match->id);
    match->key = rp_archive_new_key(archive, !request->visibility.is_private);
    match->game_version =
        rp_catalog_find(&archive->catalog, header.rules.game, header.rules.version);
    assert(match->game_version && match->game_version->game);
    match->visibility = request->visibility;
    match->is_new = true;
    match->reached_at = now;
    rp_buffer_append(&match->header, request->bytes.data, request->bytes.size);
    rp_buffer_append(&match->unfolded, request->bytes.data, request->bytes.size);
    note_results(self, match, request->results);
    note_unsaved(self, match, now);
    self->urgent = true;

    json_t *object = rp_live_object_with(match, RP_STATUS_LIVE, request->results);
    rp_live_add(&archive->live, match, object);
    json_decref(object);
    rp_request_free(request);
}

static void append(writer *self, rp_request *request, rp_time now) {
    rp_live_match *match = rp_map_find(&self->archive->live.matches, request->id);
    if (!match || rp_live_ending(match)) {
        rp_say(RP_ERROR, "a host added to match %s, which is not being played",
               rp_match_label_of(request->id, true).text);
        rp_request_free(request);
        return;
    }
    bool ends = request->status != RP_STATUS_LIVE;
    if (request->bytes.size || request->tick != match->tick) {
        rp_buffer_append(&match->unfolded, request->bytes.data, request->bytes.size);
        match->tick = request->tick;
        match->reached_at = now;
        note_unsaved(self, match, now);
    }
    note_results(self, match, request->results);
    if (ends) match->ending = rp_live_object_with(match, request->status, request->results);
    if (request->series) rp_object_set_series_score(match->ending, request->series);
    rp_sharing_add_step(match,
                        (rp_step){.due = now + match->visibility.delay_seconds * RP_SECOND,
                                  .tick = request->tick,
                                  .bytes = request->bytes,
                                  .results = request->results},
                        now);
    rp_sharing_merge_steps(match);
    request->bytes = (rp_buffer){0};
    request->results = NULL;
    if (ends) {
        answer_after_commit(self, request);
    } else {
        rp_request_free(request);
    }
}

static void claim(writer *self, rp_request *request) {
    rp_reply reply = {0};
    rp_db *db = rp_archive_begin(self->archive, RP_DB_READ);
    rp_claim_outcome outcome = rp_claims_check(db, request, &reply.refusal);
    if (outcome == RP_CLAIM_OWNED) rp_claims_list_ids(db, request, &reply.bytes);
    if (!rp_archive_finish(self->archive, db, &reply.refusal)) outcome = RP_CLAIM_REFUSED;
    if (outcome == RP_CLAIM_FREE &&
        !rp_disk_has_room(&self->archive->disk, RP_DISK_FOR_MATCHES, 0, &reply.refusal)) {
        rp_error_set(&reply.refusal, "%s: %s", cannot_save_name, reply.refusal.message);
        outcome = RP_CLAIM_REFUSED;
    }
    reply.granted = outcome == RP_CLAIM_OWNED;
    if (outcome == RP_CLAIM_FREE && self->archive->cluster_claims) {
        rp_queue_push(self->archive->cluster_claims, request);
    } else if (outcome == RP_CLAIM_FREE) {
        answer_after_commit(self, request);
    } else {
        rp_request_answer(request, reply);
    }
}

static void vouch(writer *self, rp_request *request) {
    rp_player_record player;
    rp_reply refused = {0};
    rp_db *db = rp_archive_begin(self->archive, RP_DB_READ);
    rp_claim_outcome outcome = rp_subjects_find_player(db, request, &player, &refused.refusal);
    if (!rp_archive_finish(self->archive, db, &refused.refusal)) outcome = RP_CLAIM_REFUSED;
    if (outcome != RP_CLAIM_FREE) {
        rp_request_answer(request,
                          outcome == RP_CLAIM_OWNED ? rp_subjects_reply(&player) : refused);
    } else if (self->archive->cluster_claims) {
        rp_queue_push(self->archive->cluster_claims, request);
    } else {
        answer_after_commit(self, request);
    }
}

static void ask_account(writer *self, rp_request *request) {
    if (request->action == RP_RENAME && self->archive->cluster_claims) {
        rp_queue_push(self->archive->cluster_claims, request);
    } else {
        answer_after_commit(self, request);
    }
}

static void note_room(writer *self, rp_request *request, rp_time now) {
    if (self->archive->sharing)
        rp_sharing_note_room(&self->archive->live, request, &self->shared_rooms);
    unsaved_room *room = rp_map_find(&self->rooms, request->code);
    if (!room) {
        room = RP_NEW(unsaved_room);
        memcpy(room->code, request->code, sizeof room->code);
        rp_map_add(&self->rooms, room);
    }
    rp_buffer_free(&room->bytes);
    room->bytes = request->bytes;
    request->bytes = (rp_buffer){0};
    rp_request_free(request);
    if (!self->archive->unsaved_since) self->archive->unsaved_since = now;
}

static void write_rooms(const writer *self, rp_db *db) {
    for (int i = 0; i < self->rooms.count; i++) {
        const unsaved_room *room = rp_map_at(&self->rooms, i);
        rp_db_run(db,
                  room->bytes.size ? "REPLACE INTO rooms VALUES (?, ?)"
                                   : "DELETE FROM rooms WHERE code = ?",
                  rp_text(room->code), rp_blob(rp_buffer_bytes(&room->bytes)));
    }
}

static void forget_rooms(writer *self) {
    for (int i = 0; i < self->rooms.count; i++) {
        unsaved_room *room = rp_map_at(&self->rooms, i);
        rp_buffer_free(&room->bytes);
        free(room);
    }
    rp_map_free(&self->rooms);
}

bool rp_archive_restore_rooms(rp_archive *archive, void (*restore)(void *context, rp_bytes room),
                              void *context, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows rows = rp_db_query(db, "SELECT bytes FROM rooms ORDER BY code");
    while (rp_rows_next(rows)) restore(context, rp_rows_bytes(rows, 0));
    return rp_archive_finish(archive, db, error);
}

static void drop(writer *self, rp_request *request) {
    rp_live *live = &self->archive->live;
    for (size_t i = 0; i < request->bytes.size; i += RP_MATCH_ID_SIZE) {
        rp_live_match *match = rp_map_find(&live->matches, (char *)request->bytes.data + i);
        if (!match) continue;
        rp_buffer_append(&self->dropped, &match->key, sizeof match->key);
        rp_live_withdraw(live, match);
    }
    answer_after_commit(self, request);
}

static void erase_dropped(const writer *self, rp_db *db) {
    for (int i = 0; i < RP_LENGTH(int64_t, &self->dropped); i++) {
        const int64_t key = RP_ITEMS(int64_t, &self->dropped)[i];
        rp_db_run(db, "DELETE FROM live WHERE key = ?", rp_int(key));
        rp_parts_discard(db, key);
    }
}

static void take(writer *self, rp_request *request, rp_time now) {
    switch (request->kind) {
    case RP_REQUEST_BEGIN: begin(self, request, now); break;
    case RP_REQUEST_APPEND: append(self, request, now); break;
    case RP_REQUEST_CLAIM: claim(self, request); break;
    case RP_REQUEST_SAVE_ROOM: note_room(self, request, now); break;
    case RP_REQUEST_ACCOUNT: ask_account(self, request); break;
    case RP_REQUEST_VOUCH: vouch(self, request); break;
    case RP_REQUEST_COMMIT: answer_after_commit(self, request); break;
    case RP_REQUEST_ADOPT: rp_archive_adopt(self->archive, request); break;
    case RP_REQUEST_DROP: drop(self, request); break;
    case RP_REQUEST_TAKE_OVER:
    case RP_REQUEST_FETCH: abort(); // Those have queues of their own.
    }
}

static void report_health(writer *self, bool saved, const rp_error *error) {
    rp_archive *archive = self->archive;
    if (saved && self->troubled) rp_say(RP_INFO, "saving again");
    if (!saved && !self->troubled) rp_say(RP_ERROR, "cannot save: %s", error->message);
    self->troubled = !saved;
    pthread_mutex_lock(&archive->health_lock);
    archive->health.trouble = saved ? (rp_error){""} : *error;
    archive->health.commits += saved;
    archive->health.failed_commits += !saved;
    pthread_mutex_unlock(&archive->health_lock);
}

/// The reply to each waiting request, should the transaction succeed.
static rp_reply *carry_out_waiting(writer *self, rp_db *db, rp_buffer *notices) {
    int count = RP_LENGTH(rp_request *, &self->waiting);
    rp_reply *replies = rp_allocate(count, sizeof *replies);
    for (int i = 0; i < count; i++) {
        const rp_request *request = RP_ITEMS(rp_request *, &self->waiting)[i];
        rp_reply *reply = &replies[i];
        if (request->kind == RP_REQUEST_ACCOUNT) {
            *reply = rp_accounts_act(self->archive, db, request, notices);
        } else if (request->kind == RP_REQUEST_VOUCH) {
            *reply = rp_subjects_vouch(db, request, notices);
        } else if (request->kind == RP_REQUEST_CLAIM) {
            // Two may want the same name in one commit.
            reply->granted = rp_claims_check(db, request, &reply->refusal) != RP_CLAIM_REFUSED;
            if (reply->granted) reply->new_names = rp_claims_grant(db, request, notices);
            if (reply->granted) rp_claims_list_ids(db, request, &reply->bytes);
        } else {
            reply->granted = true;
        }
    }
    return replies;
}

static bool awaits_confirmation(const writer *self, const rp_request *end) {
    const rp_live_match *match = rp_map_find(&self->archive->live.matches, end->id);
    return match && match->unconfirmed_ending && self->archive->sharing->connected &&
           rp_now() < match->reached_at + confirmation_timeout;
}

/// After a failure, ends go on waiting, and the rest are refused.
static void answer_waiting(writer *self, rp_reply *replies, const rp_error *failure) {
    rp_request **requests = RP_ITEMS(rp_request *, &self->waiting);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(rp_request *, &self->waiting); i++) {
        if (requests[i]->kind == RP_REQUEST_APPEND &&
            (failure || awaits_confirmation(self, requests[i]))) {
            requests[kept++] = requests[i];
            continue;
        }
        if (failure) {
            bool is_claim = requests[i]->kind == RP_REQUEST_CLAIM;
            rp_buffer_free(&replies[i].bytes);
            replies[i] = (rp_reply){0};
            rp_error_set(&replies[i].refusal, "%s: %s",
                         is_claim ? cannot_save_name : "the server cannot save", failure->message);
        }
        rp_request_answer(requests[i], replies[i]);
    }
    self->waiting.size = kept * sizeof *requests;
}

/// Once all is stored.
static void pass_on(writer *self, bool folded, rp_time now) {
    rp_sharing_send(self->archive, folded, &self->shared_rooms, now);
    rp_live_show(&self->archive->live, now);
    self->committed_at = now;
}

static void save(writer *self, bool fold, rp_time now) {
    rp_archive *archive = self->archive;
    rp_error error;
    rp_db *db = self->stopping ? rp_archive_begin_with_reserve(archive)
                               : rp_archive_begin(archive, RP_DB_WRITE);
    rp_buffer notices = {0};
    rp_reply *replies = carry_out_waiting(self, db, &notices);
    write_rooms(self, db);
    erase_dropped(self, db);
    fold |= self->dropped.size > 0; // Or their entries would be read, should the matches come back.
    if (!db->failed) rp_journal_write(db, &archive->live, fold, now);
    // Only a real write shows that the trouble is over.
    if (self->troubled) rp_db_run(db, "INSERT INTO journal VALUES (0, x'')");
    bool saved = rp_archive_finish(archive, db, &error);
    report_health(self, saved, &error);
    if (saved) {
        forget_rooms(self);
        rp_journal_written(&archive->live, fold);
        self->dropped.size = 0;
        pass_on(self, fold, now);
        archive->unsaved_since = 0;
    }
    if (fold) self->next_fold = now + fold_interval;
    answer_waiting(self, replies, saved ? NULL : &error);
    rp_archive_notify(archive, &notices, saved);
    free(replies);
}

static void commit(writer *self, rp_time now) {
    rp_archive *archive = self->archive;
    if (archive->unsaved_since || self->waiting.size || self->troubled ||
        rp_live_needs_commits(&archive->live)) {
        save(self, now >= self->next_fold, now);
    } else {
        pass_on(self, false, now);
    }
    self->urgent = false;
    // A steady interval gives each commit one append from every match.
    if (now >= self->next_commit) self->next_commit += commit_interval;
    if (now >= self->next_commit) self->next_commit = now + commit_interval;
}

/// Shows confirmed steps without waiting for the next commit, unless something needs that first.
static void show_confirmed(writer *self, rp_time now) {
    rp_live *live = &self->archive->live;
    if (!rp_sharing_confirm(self->archive, now)) return;
    bool is_stored = true;
    for (int i = 0; i < live->matches.count; i++) {
        const rp_live_match *match = rp_map_at(&live->matches, i);
        self->urgent |= rp_live_is_over(match, self->committed_at);
        is_stored &= match->is_shared || !match->unsaved;
    }
    if (is_stored && !self->urgent) rp_live_show(live, self->committed_at);
}

/// Returns false once it is asked to stop.
static bool take_requests(writer *self) {
    rp_archive *archive = self->archive;
    bool idle = !archive->live.matches.count && !archive->unsaved_since && !self->troubled &&
                !archive->has_stale_names;
    rp_request *request =
        rp_queue_pop(archive->requests, idle ? 3600 * RP_SECOND : self->next_commit - rp_now());
    for (; request && request != &stop_request; request = rp_queue_pop(archive->requests, 0)) {
        rp_time now = rp_now();
        take(self, request, now);
        if (now > self->next_commit + commit_interval) return true;
    }
    return !request;
}

static void *run(void *context) {
    writer self = *(writer *)context;
    free(context);
    while (take_requests(&self)) {
        rp_time now = rp_now();
        show_confirmed(&self, now);
        if (now >= self.next_commit || (self.urgent && !self.troubled)) commit(&self, now);
        if (!self.troubled) rp_archive_refresh_some_names(self.archive);
        rp_sleep(rp_min(now + poll_interval, self.next_commit) - rp_now());
    }
    self.stopping = true;
    rp_time deadline = rp_now() + stop_timeout;
    // A fold stores the latest results, which a match needs if its game is gone at the next start.
    if (self.archive->live.matches.count) save(&self, true, rp_now());
    commit(&self, rp_now());
    while (self.archive->unsaved_since && rp_now() < deadline) {
        rp_sleep(commit_interval);
        commit(&self, rp_now());
    }
    for (int i = 0; i < RP_LENGTH(rp_request *, &self.waiting); i++) {
        rp_request_free(RP_ITEMS(rp_request *, &self.waiting)[i]);
    }
    rp_buffer_free(&self.waiting);
    rp_buffer_free(&self.shared_rooms);
    rp_buffer_free(&self.dropped);
    forget_rooms(&self);
    return NULL;
}

bool rp_archive_start(rp_archive *archive, rp_resume_function *resume, void *context,
                      rp_error *error) {
    if (!rp_archive_recover(archive, resume, context, error)) return false;
    writer *self = RP_NEW(writer);
    self->archive = archive;
    commit(self, rp_now()); // So that the first visitor finds the live matches as they were.
    archive->writer_thread = rp_thread_start(run, self);
    archive->fetch_thread = rp_thread_start(rp_archive_serve_fetches, archive);
    return true;
}

bool rp_archive_stop(rp_archive *archive, rp_error *error) {
    rp_queue_push(archive->requests, &stop_request);
    rp_thread_join(archive->writer_thread);
    rp_queue_push(archive->fetches, archive);
    rp_thread_join(archive->fetch_thread);
    rp_archive_health health = rp_archive_health_now(archive);
    return !archive->unsaved_since ||
           rp_fail(error, "the last %.1f seconds of the live matches are lost: %s",
                   (double)health.lag / RP_SECOND, health.trouble.message);
}

rp_archive_health rp_archive_health_now(rp_archive *archive) {
    pthread_mutex_lock(&archive->health_lock);
    rp_archive_health health = archive->health;
    pthread_mutex_unlock(&archive->health_lock);
    if (!health.trouble.message[0])
        rp_disk_has_room(&archive->disk, RP_DISK_FOR_MATCHES, 0, &health.trouble);
    rp_time since = archive->unsaved_since;
    health.lag = since ? rp_now() - since : 0;
    return health;
}
