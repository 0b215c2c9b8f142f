// Takes rooms from the journals of hosts whose lease has ended. That alone is no reason to: such a
// host may only have lost NATS, and be playing on. A room moves when a member asks for it here.
#include "cluster/journal.h"
#include "replication/replication.h"
#include "sys/logger.h"

static const rp_time idle_timeout = 50 * RP_MILLISECOND, retry_pause = 20 * RP_MILLISECOND;
/// For a room that cannot be told of yet. After it, the player tries another host.
static const rp_time longest_wait = 3 * RP_SECOND;
static const rp_time sweep_interval = 2 * RP_SECOND;
/// After this long, what has nobody to ask for it is taken: an ended match, or an empty room.
static const rp_time unattended_after = 6 * RP_SECOND;
/// The same for all else, which no match that its host was still playing could outlast.
static const rp_time abandoned_after = 24 * 3600 * RP_SECOND;
/// By then whoever took from a journal has their own copy, and it is not worth keeping in memory.
static const rp_time settled_after = 60 * RP_SECOND;

/// The journal of a host that is, or was, silent.
typedef struct orphan {
    rp_journal journal;
    uint64_t message_count; ///< As NATS listed it at the last reading; or 0 to read again.
    rp_time silent_since;   ///< Or 0.
    rp_time changed_at;
} orphan;

typedef struct waiting {
    rp_request *request;
    rp_time deadline;
} waiting;

typedef struct taker {
    rp_cluster *cluster;
    rp_map orphans;
    rp_buffer waiting;
    bool is_unsure; ///< Some host may be silent or not.
    bool sweeps;    ///< It is the first of the hosts that have a lease.
} taker;

static taker *taker_of(rp_cluster_task *task) {
    if (!task->state) task->state = rp_duplicate(&(taker){task->cluster}, sizeof(taker));
    return task->state;
}

bool rp_cluster_can_adopt(const rp_cluster *cluster, const rp_copy *match) {
    rp_header header;
    if (rp_header_read(rp_buffer_bytes(&match->bytes), &header, &(size_t){0}, &(rp_error){""}) !=
        RP_WIRE_OK) {
        return false;
    }
    const rp_game_version *game_version = rp_catalog_find(
        rp_archive_catalog(cluster->config.archive), header.rules.game, header.rules.version);
    return game_version && game_version->game;
}

/// Gives the match for a host to go on with, or NULL if it is the archive's to close.
static void *adopt_match(rp_cluster *cluster, rp_copy *copy) {
    const rp_cluster_hosts *hosts = &cluster->config.hosts;
    if (!copy->whole_size || !rp_cluster_can_adopt(cluster, copy) ||
        rp_replication_has_had(cluster->config.archive, copy->name)) {
        return NULL;
    }
    copy->bytes.size = copy->whole_size;
    rp_error error;
    void *rebuilt = copy->has_ended ? NULL
                                    : hosts->rebuild(hosts->context, rp_buffer_bytes(&copy->bytes),
                                                     copy->tick, &error);
    if (!rebuilt && !copy->has_ended) {
        rp_say(RP_WARNING, "cannot go on with match %s: %s",
               rp_match_label_of(copy->name, true).text, error.message);
    }
    rp_request adopt = {RP_REQUEST_ADOPT, .bytes = copy->bytes, .about = copy->about,
                        .tick = copy->tick,
                        .status = rebuilt ? RP_STATUS_LIVE : RP_STATUS_INTERRUPTED};
    memcpy(adopt.id, copy->name, sizeof adopt.id);
    copy->bytes = copy->about = (rp_buffer){0};
    rp_queue_push(rp_archive_requests(cluster->config.archive), rp_duplicate(&adopt, sizeof adopt));
    return rebuilt;
}

void rp_cluster_adopt(rp_cluster *cluster, rp_map *copies, const char *room_code, int port) {
    const rp_cluster_hosts *hosts = &cluster->config.hosts;
    char code[RP_ROOM_CODE_SIZE];
    rp_copy_text(code, sizeof code, room_code);
    void *playing = NULL;
    for (int i = copies->count - 1; i >= 0; i--) {
        rp_copy *copy = rp_map_at(copies, i);
        if (copy->kind != RP_ENTRY_MATCH || strcmp(copy->room, code) != 0) continue;
        void *rebuilt = adopt_match(cluster, copy);
        if (rebuilt && playing) hosts->adopt(hosts->context, port, (rp_bytes){0}, playing);
        if (rebuilt) playing = rebuilt;
        rp_copy_remove(copies, copy->name);
    }
    const rp_copy *room = rp_map_find(copies, code);
    if (room || playing) {
        hosts->adopt(hosts->context, port, room ? rp_buffer_bytes(&room->bytes) : (rp_bytes){0},
                     playing);
    }
    rp_copy_remove(copies, code);
}

static void adopt_what_was_won(taker *self, orphan *from, int port) {
    rp_map *won = &from->journal.won;
    while (won->count) {
        rp_cluster_adopt(self->cluster, won, ((rp_copy *)rp_map_at(won, 0))->room, port);
    }
}

static bool read_orphan(taker *self, rp_link *link, orphan *each, rp_error *error) {
    const uint64_t before = each->journal.sequence;
    const bool read = rp_journal_catch_up(&each->journal, link, error);
    if (each->journal.sequence != before) each->changed_at = rp_now();
    adopt_what_was_won(self, each, 0); // By an earlier try that seemed to fail.
    return read;
}

static bool note_journal(taker *self, rp_link *link, const jsStreamStateSubject *listed,
                         bool is_wanted, rp_error *error) {
    rp_cluster *cluster = self->cluster;
    const char *node = listed->Subject + strlen(RP_JOURNAL_PREFIX);
    if (strcmp(node, cluster->node) == 0) return true;
    const bool knows_leases = cluster->knows_leases;
    const rp_lease lease = rp_directory_lease(cluster->config.directory, node);
    const bool is_silent = lease == RP_LEASE_ENDED || (lease == RP_LEASE_UNKNOWN && knows_leases);
    self->is_unsure |= lease == RP_LEASE_UNKNOWN && !is_silent;
    orphan *each = rp_map_find(&self->orphans, listed->Subject);
    if (!each && is_silent) {
        each = rp_duplicate(&(orphan){rp_journal_of(node)}, sizeof *each);
        rp_map_add(&self->orphans, each);
    }
    if (!each) return true;
    const rp_time now = rp_now();
    each->silent_since = !is_silent ? 0 : each->silent_since ? each->silent_since : now;
    const bool is_needed = is_silent && (is_wanted || self->sweeps);
    if (!is_needed && each->journal.copies.count && now > each->changed_at + settled_after) {
        rp_journal_free(&each->journal);
        each->journal = rp_journal_of(node);
        each->message_count = 0;
    }
    const bool may_have_won = each->journal.sequence && !each->message_count;
    if (!may_have_won && (!is_needed || each->message_count == listed->Msgs)) return true;
    if (!read_orphan(self, link, each, error)) return false;
    each->message_count = listed->Msgs;
    return true;
}

static bool note_journals(taker *self, rp_link *link, bool is_wanted, rp_error *error) {
    const rp_cluster *cluster = self->cluster;
    jsOptions options = {.Stream.Info.SubjectsFilter = RP_JOURNAL_PREFIX "*"};
    jsStreamInfo *info = NULL;
    bool noted =
        rp_nats_check(js_GetStreamInfo(&info, link->jetstream, RP_JOURNAL_STREAM, &options, NULL),
                      "list the journals in NATS", error);
    const jsStreamStateSubjects *all = info ? info->State.Subjects : NULL;
    self->is_unsure = false;
    self->sweeps = true;
    for (int i = 0; all && i < all->Count; i++) {
        const char *node = all->List[i].Subject + strlen(RP_JOURNAL_PREFIX);
        self->sweeps &= strcmp(node, cluster->node) >= 0 ||
                        rp_directory_lease(cluster->config.directory, node) != RP_LEASE_HELD;
    }
    for (int i = 0; noted && all && i < all->Count; i++) {
        noted = note_journal(self, link, &all->List[i], is_wanted, error);
    }
    jsStreamInfo_Destroy(info);
    return noted;
}

/// If another has written to the journal first, nothing is taken, and it is read again.
static bool take(taker *self, rp_link *link, orphan *from, rp_buffer *entries, int port,
                 rp_error *error) {
    rp_append_outcome outcome = RP_APPENDED;
    if (entries->size) {
        outcome = rp_journal_take(&from->journal, link, rp_buffer_bytes(entries), error);
        from->changed_at = rp_now();
        from->message_count = outcome == RP_APPENDED ? from->message_count + 1 : 0;
    }
    rp_buffer_free(entries);
    adopt_what_was_won(self, from, port);
    return outcome == RP_APPEND_REFUSED ? read_orphan(self, link, from, error)
                                        : outcome == RP_APPENDED;
}

/// Marks all of a room that the journal has, or none if this node lacks a game for it.
static void mark_room(const taker *self, const orphan *from, const char *code, rp_buffer *entries) {
    for (int i = 0; i < from->journal.copies.count; i++) {
        const rp_copy *copy = rp_map_at(&from->journal.copies, i);
        if (strcmp(copy->room, code) != 0) continue;
        if (copy->kind == RP_ENTRY_MATCH && !rp_cluster_can_adopt(self->cluster, copy)) {
            entries->size = 0;
            return;
        }
        rp_entry_add_mark(entries, RP_ENTRY_TAKEN, copy->name);
    }
}

static bool has_item(const rp_buffer *items, size_t stride, const void *wanted, size_t size) {
    for (size_t i = 0; i < items->size; i += stride) {
        if (memcmp(items->data + i, wanted, size) == 0) return true;
    }
    return false;
}

/// `*settled` says that the room is now in the directory, or that there is none.
static bool find_room(taker *self, rp_link *link, const rp_request *request, bool *settled,
                      rp_error *error) {
    rp_directory *directory = self->cluster->config.directory;
    const char *code = request->code;
    bool may_exist = self->is_unsure;
    for (int i = 0; i < self->orphans.count && !rp_directory_find_code(directory, code).port; i++) {
        orphan *each = rp_map_at(&self->orphans, i);
        const rp_copy *room = rp_map_find(&each->journal.copies, code);
        may_exist |= rp_now() < each->changed_at + longest_wait &&
                     has_item(&each->journal.taken, RP_MATCH_ID_SIZE, code, strlen(code) + 1);
        if (!room || !each->silent_since) continue;
        may_exist = true;
        if (room->about.size && !has_item(&room->about, RP_KEY_SIZE, request->key, RP_KEY_SIZE)) {
            continue;
        }
        rp_buffer entries = {0};
        mark_room(self, each, code, &entries);
        if (!take(self, link, each, &entries, request->port, error)) return false;
    }
    *settled = !may_exist || rp_directory_find_code(directory, code).port;
    return true;
}

static bool sweep(taker *self, rp_link *link, orphan *each, rp_error *error) {
    rp_journal *journal = &each->journal;
    const rp_time now = rp_now();
    if (!each->silent_since) return true;
    if (!journal->copies.count && journal->host_sequence &&
        now > each->changed_at + settled_after) {
        // What was taken stays, for when its host comes back.
        const uint64_t first_kept = journal->host_sequence + 1;
        journal->host_sequence = 0;
        return rp_journal_trim(journal, link, first_kept, error);
    }
    rp_buffer entries = {0};
    for (int i = 0; i < journal->copies.count; i++) {
        const rp_copy *copy = rp_map_at(&journal->copies, i);
        const bool is_unattended =
            copy->has_ended || (copy->kind == RP_ENTRY_ROOM && !copy->about.size);
        if (now > each->silent_since + (is_unattended ? unattended_after : abandoned_after) &&
            (copy->kind == RP_ENTRY_ROOM || rp_cluster_can_adopt(self->cluster, copy))) {
            rp_entry_add_mark(&entries, RP_ENTRY_TAKEN, copy->name);
        }
    }
    return take(self, link, each, &entries, 0, error);
}

static void answer(taker *self, int index, bool settled) {
    rp_request *request = RP_ITEMS(waiting, &self->waiting)[index].request;
    rp_reply reply = {.granted = settled};
    rp_error_set(&reply.refusal,
                 "no room has the code %s on the hosts that can be reached; wait a moment and try "
                 "again",
                 request->code);
    rp_request_answer(request, reply);
    rp_buffer_remove(&self->waiting, index * sizeof(waiting), sizeof(waiting));
}

static void take_requests(taker *self, rp_time timeout) {
    for (rp_request *request; (request = rp_queue_pop(self->cluster->config.takeovers, timeout));
         timeout = 0) {
        rp_buffer_append(&self->waiting, &(waiting){request, rp_now() + longest_wait},
                         sizeof(waiting));
    }
}

static void refuse_overdue(taker *self, rp_time now) {
    while (self->waiting.size && RP_ITEMS(waiting, &self->waiting)->deadline < now) {
        answer(self, 0, false);
    }
}

static bool take_turn(taker *self, rp_link *link, bool sweeps, rp_error *error) {
    if (!note_journals(self, link, self->waiting.size, error)) return false;
    for (int i = 0; i < RP_LENGTH(waiting, &self->waiting); i++) {
        bool settled;
        if (!find_room(self, link, RP_ITEMS(waiting, &self->waiting)[i].request, &settled, error)) {
            return false;
        }
        if (settled) answer(self, i--, true);
    }
    for (int i = 0; sweeps && self->sweeps && i < self->orphans.count; i++) {
        if (!sweep(self, link, rp_map_at(&self->orphans, i), error)) return false;
    }
    return !sweeps || rp_link_prepare(link, RP_JOURNAL_STREAM, error);
}

static bool take_over(rp_cluster_task *task, rp_link *link, rp_error *error) {
    taker *self = taker_of(task);
    rp_cluster *cluster = task->cluster;
    bool working = rp_link_prepare(link, RP_JOURNAL_STREAM, error);
    for (rp_time sweep_at = 0; working && rp_cluster_task_should_run(task, link);) {
        take_requests(self, self->waiting.size ? retry_pause : idle_timeout);
        const bool sweeps = rp_now() >= sweep_at;
        if (!sweeps && !self->waiting.size) continue;
        if (sweeps) sweep_at = rp_now() + sweep_interval;
        // What is taken must go into this host's own journal, after all that it has had to let go.
        pthread_mutex_lock(&cluster->taking_lock);
        if (cluster->sharing.connected && !cluster->takes_no_more) {
            working = take_turn(self, link, sweeps, error);
        }
        pthread_mutex_unlock(&cluster->taking_lock);
        refuse_overdue(self, rp_now());
    }
    return working;
}

static void wait_for_nats(rp_cluster_task *task) {
    take_requests(taker_of(task), 0);
    refuse_overdue(taker_of(task), rp_now());
}

static void finish(rp_cluster_task *task) {
    taker *self = taker_of(task);
    refuse_overdue(self, INT64_MAX);
    for (int i = 0; i < self->orphans.count; i++) {
        orphan *each = rp_map_at(&self->orphans, i);
        rp_journal_free(&each->journal);
        free(each);
    }
    rp_map_free(&self->orphans);
    rp_buffer_free(&self->waiting);
    free(self);
}

const rp_cluster_task_kind rp_room_taker = {take_over, wait_for_nats, finish};
