// Reads a stream into the archive, from the position that was stored with the last batch.
#include "cluster/items.h"
#include "cluster/players.h"
#include "cluster/task.h"
#include "sys/logger.h"

enum {
    MAX_BATCH_COUNT = 256,
    MAX_BATCH_SIZE = 16 << 20,
    MAX_UNSTORED_MESSAGES = 4096, ///< That brought nothing, and so are not worth a commit each.
};

static const rp_time idle_timeout = 250 * RP_MILLISECOND, catching_up_timeout = 50 * RP_MILLISECOND;
static const rp_time batch_timeout = 2 * RP_MILLISECOND;
static const rp_time longest_batch = 100 * RP_MILLISECOND;
/// The NATS server that fed a reader may be gone, while the one that it is connected to is not.
static const rp_time check_interval = 2 * RP_SECOND;

typedef struct source {
    const char *reader;
    const char *stream, *subjects;
    bool (*unpack)(rp_link *link, natsMsg *message, rp_item *item, rp_error *error);
    bool headers_only;
    rp_share_scope restores; ///< What this node publishes again if the stream was lost.
} source;

typedef struct reader {
    const source *from;
    rp_cluster *cluster;
    const rp_cluster_config *config;
    rp_link *link;
    natsSubscription *subscription;
    rp_position position;
    int unstored;
    uint64_t received;
    uint64_t due;    ///< The leader's last sequence for this reader, at the check before.
    rp_buffer batch; ///< Of rp_item.
} reader;

/// A stream that has lost messages gives their numbers to others. So the position holds only if its
/// message is still there. Otherwise all is read again, which is slow but harmless.
static bool check_position(reader *self, rp_error *error) {
    if (!self->position.sequence) return true;
    natsMsg *message = NULL;
    natsStatus status = js_GetMsg(&message, self->link->jetstream, self->from->stream,
                                  (uint64_t)self->position.sequence, NULL, NULL);
    if (message ? natsMsg_GetTime(message) != self->position.stored_at : status == NATS_NOT_FOUND) {
        rp_say(RP_INFO, "reading %s from its start, since it has changed", self->from->stream);
        self->position.sequence = 0;
    }
    natsMsg_Destroy(message);
    return status == NATS_NOT_FOUND || rp_nats_check(status, "read from NATS", error);
}

/// A stream that is younger than what was read from it was lost whole. The nodes that published
/// that may be gone too, so each takes on all that it knows.
static bool restore_lost_stream(reader *self, rp_error *error) {
    const rp_share_scope what = self->from->restores;
    rp_position *position = &self->position;
    if (!what || !position->sequence || position->stored_at >= self->link->stream_created_at) {
        return true;
    }
    rp_say(RP_WARNING, "NATS has lost %s, so this node publishes its copy", self->from->stream);
    if (!rp_replication_share(self->config->archive, what, error)) return false;
    if (what == RP_SHARE_PLAYERS) self->cluster->names_lost_at = rp_now();
    return true;
}

static bool add_to_batch(reader *self, natsMsg *message, size_t *size, rp_error *error) {
    jsMsgMetaData *about = NULL;
    rp_item item = {0};
    bool added = rp_nats_check(natsMsg_GetMetaData(&about, message), "read from NATS", error) &&
                 self->from->unpack(self->link, message, &item, error);
    if (added) {
        self->position.sequence = (int64_t)about->Sequence.Stream;
        self->position.stored_at = about->Timestamp;
        self->received = about->Sequence.Consumer;
        self->unstored++;
        *size += item.bytes.size;
    }
    if (added && item.kind[0]) {
        rp_buffer_append(&self->batch, &item, sizeof item);
    } else {
        rp_item_free(&item);
    }
    jsMsgMetaData_Destroy(about);
    return added;
}

/// `*drained` says that it ended for want of messages.
static bool gather(reader *self, rp_time timeout, bool *drained, rp_error *error) {
    const rp_time deadline = rp_now() + longest_batch;
    size_t size = 0;
    do {
        natsMsg *message;
        if (!rp_link_receive(self->subscription, timeout, &message, error)) return false;
        *drained = !message;
        bool added = *drained || add_to_batch(self, message, &size, error);
        natsMsg_Destroy(message);
        if (!added) return false;
        timeout = batch_timeout;
    } while (!*drained && RP_LENGTH(rp_item, &self->batch) < MAX_BATCH_COUNT &&
             size < MAX_BATCH_SIZE && rp_now() < deadline);
    return true;
}

static bool store(reader *self, rp_error *error) {
    const rp_cluster_config *config = self->config;
    const rp_item *items = RP_ITEMS(rp_item, &self->batch);
    int count = RP_LENGTH(rp_item, &self->batch);
    if (!count && self->unstored < MAX_UNSTORED_MESSAGES) return true;
    if (!rp_replication_take(config->archive, items, count, &self->position, error)) {
        return rp_fail_in(error, "cannot save what the cluster sends");
    }
    self->unstored = 0;
    return true;
}

/// Fails if NATS no longer has the subscription.
static bool check_progress(const reader *self, bool *is_behind, rp_error *error) {
    jsConsumerInfo *info = NULL;
    natsStatus status = natsSubscription_GetConsumerInfo(&info, self->subscription, NULL, NULL);
    *is_behind = !info || info->NumPending || info->Delivered.Consumer > self->received;
    jsConsumerInfo_Destroy(info);
    return rp_nats_check(status, "go on reading from NATS", error);
}

/// A subscription is fed by any one replica, which may be stuck while the stream's leader goes on.
static bool check_against_leader(reader *self, rp_error *error) {
    if ((uint64_t)self->position.sequence < self->due) {
        return rp_fail(error, "a replica of %s is behind its leader", self->from->stream);
    }
    natsMsg *last;
    const bool found =
        rp_link_last(self->link, self->from->stream, self->from->subjects, &last, error);
    self->due = last ? natsMsg_GetSequence(last) : 0;
    natsMsg_Destroy(last);
    return found;
}

static bool read_stream(rp_cluster_task *task, rp_link *link, const source *from, rp_error *error) {
    reader self = {from, task->cluster, &task->cluster->config, link,
                   .position.reader = from->reader};
    bool working =
        rp_link_prepare(link, from->stream, error) &&
        rp_replication_position(self.config->archive, &self.position, error) &&
        restore_lost_stream(&self, error) && check_position(&self, error) &&
        rp_link_read(link, from->stream, from->subjects, (uint64_t)self.position.sequence,
                     from->headers_only, &self.subscription, error);
    rp_time check_at = 0;
    while (working && rp_cluster_task_should_run(task, link)) {
        bool drained = false;
        working = gather(&self, task->catching_up ? catching_up_timeout : idle_timeout, &drained,
                         error) &&
                  store(&self, error);
        for (int i = 0; i < RP_LENGTH(rp_item, &self.batch); i++) {
            rp_item_free(&RP_ITEMS(rp_item, &self.batch)[i]);
        }
        self.batch.size = 0;
        if (!working || !drained || (!task->catching_up && rp_now() < check_at)) continue;
        bool is_behind;
        working = check_progress(&self, &is_behind, error);
        // For a rare kind of message, NATS would have to search the whole stream.
        if (working && !task->catching_up && from->restores)
            working = check_against_leader(&self, error);
        if (!is_behind) task->catching_up = false;
        check_at = rp_now() + check_interval;
    }
    rp_buffer_free(&self.batch);
    natsSubscription_Destroy(self.subscription);
    return working;
}

static bool read_items(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source items = {"items", RP_ITEMS_STREAM, RP_ITEM_PREFIX ">", rp_item_unpack,
                                 .restores = RP_SHARE_ITEMS};
    return read_stream(task, link, &items, error);
}

static bool read_deletions(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source deletions = {"deletions", RP_ITEMS_STREAM, RP_ITEM_PREFIX "match.*",
                                     rp_deletion_unpack, true};
    return read_stream(task, link, &deletions, error);
}

static bool read_rulings(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source rulings = {"rulings", RP_ITEMS_STREAM, RP_ITEM_PREFIX "ruling.>",
                                   rp_item_unpack};
    return read_stream(task, link, &rulings, error);
}

static bool read_outcomes(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source outcomes = {"outcomes", RP_ITEMS_STREAM, RP_ITEM_PREFIX "outcome.>",
                                    rp_item_unpack};
    return read_stream(task, link, &outcomes, error);
}

static bool read_tokens(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source tokens = {"tokens", RP_ITEMS_STREAM, RP_ITEM_PREFIX "token.>",
                                  rp_item_unpack};
    return read_stream(task, link, &tokens, error);
}

static bool read_players(rp_cluster_task *task, rp_link *link, rp_error *error) {
    static const source players = {"names", RP_NAMES_STREAM,
                                   RP_NAMES_PREFIX RP_PLAYER_KEY_PREFIX "*", rp_player_unpack,
                                   .restores = RP_SHARE_PLAYERS};
    return read_stream(task, link, &players, error);
}

const rp_cluster_task_kind rp_item_reader = {read_items, .catches_up = true};
const rp_cluster_task_kind rp_deletion_reader = {read_deletions, .catches_up = true};
const rp_cluster_task_kind rp_ruling_reader = {read_rulings, .catches_up = true};
const rp_cluster_task_kind rp_outcome_reader = {read_outcomes, .catches_up = true};
const rp_cluster_task_kind rp_token_reader = {read_tokens, .catches_up = true};
const rp_cluster_task_kind rp_player_reader = {read_players, .catches_up = true};
