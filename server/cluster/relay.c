// A web node's side of live.h.
#include "cluster/live.h"
#include "cluster/task.h"

#include <string.h>

static const rp_time idle_timeout = 50 * RP_MILLISECOND;
static const rp_time renewal_interval = RP_WATCH_LIFE / 4;
/// A host that restarts, or another in its place, is there well within this. After it, its matches
/// are no longer shown.
static const rp_time longest_silence = 30 * RP_SECOND;
/// For the running matches to come in, before the node takes visitors.
static const rp_time warming_time = 600 * RP_MILLISECOND;

typedef struct host {
    char subject[sizeof RP_HOST_PREFIX + RP_NODE_ID_SIZE];
    rp_buffer requests; ///< That are yet to be sent.
} host;

typedef struct relayed {
    char id[RP_MATCH_ID_SIZE];
    host *host; ///< The last to list it.
    rp_time heard_at;
    bool is_listed, is_watched;
    uint32_t revision;
    size_t shown;
    uint32_t shown_tick;
    rp_buffer waiting; ///< What follows that. It is shown once it reaches the host's latest.
} relayed;

typedef struct relay {
    const rp_cluster_config *config;
    rp_map hosts, matches;
} relay;

static void *find_or_add(rp_map *map, const char *name, size_t size) {
    char *item = rp_map_find(map, name);
    if (item) return item;
    item = rp_allocate(1, size);
    memcpy(item, name, strlen(name) + 1);
    rp_map_add(map, item);
    return item;
}

static void ask(const relayed *match, bool wants_log) {
    rp_live_request request = {"", wants_log, match->shown + match->waiting.size};
    memcpy(request.id, match->id, sizeof request.id);
    rp_wire wire = rp_wire_writer(&match->host->requests);
    rp_wire_live_request(&wire, &request);
}

static void take_summary(relay *self, relayed *match, const rp_live_summary *summary) {
    if (summary->is_whole) match->revision = summary->revision;
    match->is_listed = rp_mirror_list(self->config->archive, match->id, summary);
}

/// What was lost on the way is asked for again with the next renewal.
static void take_log(relay *self, const rp_piece *piece) {
    relayed *match = rp_map_find(&self->matches, piece->id);
    if (!match || !match->is_watched || piece->offset > match->shown + match->waiting.size) return;
    const rp_bytes fresh =
        rp_bytes_from(piece->bytes, match->shown + match->waiting.size - piece->offset);
    rp_buffer_append(&match->waiting, fresh.data, fresh.size);
    const size_t end = piece->offset + piece->bytes.size;
    if (!piece->is_latest || end < match->shown) return;
    const rp_bytes more = rp_bytes_up_to(rp_buffer_bytes(&match->waiting), end - match->shown);
    match->shown_tick = (uint32_t)rp_max(match->shown_tick, piece->summary.tick);
    rp_mirror_show(self->config->archive, match->id, more, match->shown_tick);
    match->shown = end;
    rp_buffer_remove(&match->waiting, 0, more.size);
    if (!match->waiting.size) rp_buffer_free(&match->waiting);
    if (piece->summary.object.size) take_summary(self, match, &piece->summary);
}

static void take_listing(relay *self, host *from, const rp_piece *piece, rp_time now) {
    relayed *match = find_or_add(&self->matches, piece->id, sizeof *match);
    const bool has_moved = match->host != from;
    match->host = from;
    match->heard_at = now;
    take_summary(self, match, &piece->summary);
    if (has_moved && match->is_watched) ask(match, true);
    if (!piece->summary.is_whole &&
        (!match->is_listed || match->revision != piece->summary.revision)) {
        ask(match, false);
    }
}

static void take_message(relay *self, const natsMsg *message, rp_time now) {
    const char *sender = natsMsg_GetReply(message);
    if (!sender || strlen(sender) >= sizeof(host){0}.subject) return;
    host *from = find_or_add(&self->hosts, sender, sizeof *from);
    for (rp_wire wire = rp_wire_reader(rp_message_bytes(message)); wire.input.size;) {
        rp_piece piece = {0};
        rp_wire_piece(&wire, &piece);
        if (wire.status != RP_WIRE_OK) break;
        if (piece.has_log) {
            take_log(self, &piece);
        } else {
            take_listing(self, from, &piece, now);
        }
    }
}

static void watch_wanted(relay *self) {
    rp_buffer ids = rp_feed_take_wanted(self->config->feed);
    for (size_t offset = 0; offset < ids.size; offset += RP_MATCH_ID_SIZE) {
        relayed *match = rp_map_find(&self->matches, (char *)ids.data + offset);
        if (!match || match->is_watched) continue;
        match->is_watched = true;
        ask(match, true);
    }
    rp_buffer_free(&ids);
}

/// Most that are forgotten have ended, and are in the archive by now.
static void renew(relay *self, rp_time forget_before) {
    for (int i = self->matches.count - 1; i >= 0; i--) {
        relayed *match = rp_map_at(&self->matches, i);
        if (match->heard_at < forget_before) {
            rp_mirror_end(self->config->archive, match->id, (rp_bytes){0}, 0);
            rp_map_remove(&self->matches, match->id);
            rp_buffer_free(&match->waiting);
            free(match);
        } else if (match->is_watched) {
            match->is_watched = !rp_feed_make_stale(self->config->feed, match->id);
            if (match->is_watched) ask(match, true);
        }
    }
}

static void send_requests(const relay *self, rp_link *link, const char *inbox) {
    for (int i = 0; i < self->hosts.count; i++) {
        host *each = rp_map_at(&self->hosts, i);
        if (!each->requests.size) continue;
        natsConnection_PublishRequest(link->connection, each->subject, inbox, each->requests.data,
                                      (int)each->requests.size);
        rp_buffer_free(&each->requests);
    }
}

/// Takes what is queued, or else waits a little for a message.
static bool receive(relay *self, natsSubscription *messages, bool waits, rp_error *error) {
    uint64_t queued = 0;
    natsSubscription_QueuedMsgs(messages, &queued);
    for (queued = (uint64_t)rp_max((int64_t)queued, waits); queued; queued--) {
        natsMsg *message = NULL;
        const natsStatus status =
            natsSubscription_NextMsg(&message, messages, idle_timeout / RP_MILLISECOND);
        if (message) take_message(self, message, rp_now());
        natsMsg_Destroy(message);
        // NATS answers for a host that is gone.
        if (status != NATS_TIMEOUT && status != NATS_NO_RESPONDERS &&
            !rp_nats_check(status, "receive from NATS", error)) {
            return false;
        }
    }
    return true;
}

/// While NATS is down nothing is forgotten, so spectators wait and then go on.
static bool run_relay(rp_cluster_task *task, rp_link *link, rp_error *error) {
    if (!task->state) task->state = rp_duplicate(&(relay){&task->cluster->config}, sizeof(relay));
    relay *self = task->state;
    const rp_path inbox = rp_path_of(RP_WEB_PREFIX "%s", task->cluster->node);
    natsSubscription *index = NULL, *logs = NULL;
    bool working = rp_link_subscribe(link, RP_INDEX_SUBJECT, &index, error) &&
                   rp_link_subscribe(link, inbox.text, &logs, error);
    natsConnection_PublishRequest(link->connection, RP_HOST_PREFIX "all", inbox.text, NULL, 0);
    for (rp_time renew_at = 0; working && rp_cluster_task_should_run(task, link);) {
        working = receive(self, logs, true, error) && receive(self, index, false, error);
        const rp_time now = rp_now();
        task->catching_up = now < link->opened_at + warming_time;
        watch_wanted(self);
        if (now >= renew_at) {
            renew(self, now > link->opened_at + longest_silence ? now - longest_silence : 0);
            renew_at = now + renewal_interval;
        }
        send_requests(self, link, inbox.text);
    }
    natsSubscription_Destroy(index);
    natsSubscription_Destroy(logs);
    return working;
}

static void finish(rp_cluster_task *task) {
    relay *self = task->state;
    if (!self) return;
    renew(self, INT64_MAX);
    for (int i = 0; i < self->hosts.count; i++) {
        rp_buffer_free(&((host *)rp_map_at(&self->hosts, i))->requests);
        free(rp_map_at(&self->hosts, i));
    }
    rp_map_free(&self->hosts);
    rp_map_free(&self->matches);
    free(self);
}

const rp_cluster_task_kind rp_relay = {run_relay, .finish = finish, .catches_up = true};
