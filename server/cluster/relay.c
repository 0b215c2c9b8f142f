// A web node's side of live.h.
#include "cluster/live.h"
#include "cluster/task.h"
#include "replication/mirror.h"

#include <string.h>

static const rp_time idle_timeout = 50 * RP_MILLISECOND;
static const rp_time asking_interval = RP_SECOND;
/// A host that restarts is back well within this. After it, its matches are no longer shown.
static const rp_time longest_silence = 30 * RP_SECOND;
/// For the running matches to come in, before the node takes visitors.
static const rp_time warming_time = 600 * RP_MILLISECOND;

typedef struct relayed {
    char id[RP_MATCH_ID_SIZE];
    size_t shown;
    rp_buffer waiting; ///< What follows that. It is shown once it reaches the host's latest.
    rp_time heard_at, may_ask_at;
} relayed;

static relayed *find_or_add(rp_map *matches, const char *id) {
    relayed *match = rp_map_find(matches, id);
    if (match) return match;
    match = RP_NEW(relayed);
    memcpy(match->id, id, sizeof match->id);
    rp_map_add(matches, match);
    return match;
}

static void show(rp_archive *archive, relayed *match, const rp_piece *piece) {
    json_t *object = piece->object.size
                         ? json_loadb((const char *)piece->object.data, piece->object.size, 0, NULL)
                         : NULL;
    if (rp_mirror_show(archive, match->id, object, !match->shown, rp_buffer_bytes(&match->waiting),
                       piece->tick)) {
        match->shown += match->waiting.size;
        rp_buffer_free(&match->waiting);
    }
    json_decref(object);
}

static void take_piece(rp_cluster_task *task, const rp_piece *piece, rp_wire *request,
                       rp_time now) {
    relayed *match = find_or_add(&task->kept, piece->id);
    size_t size = match->shown + match->waiting.size;
    match->heard_at = now;
    if (piece->offset <= size) {
        rp_bytes fresh = rp_bytes_from(piece->bytes, size - piece->offset);
        rp_buffer_append(&match->waiting, fresh.data, fresh.size);
        if (piece->is_latest) show(task->cluster->config.archive, match, piece);
    } else if (now >= match->may_ask_at) {
        rp_piece wanted = {.offset = size};
        memcpy(wanted.id, match->id, sizeof wanted.id);
        rp_wire_piece(request, &wanted);
        match->may_ask_at = now + asking_interval;
    }
}

static void take_message(rp_cluster_task *task, rp_link *link, natsMsg *message, rp_time now) {
    rp_buffer wanted = {0};
    rp_wire request = rp_wire_writer(&wanted);
    for (rp_wire wire = rp_wire_reader(rp_message_bytes(message)); wire.input.size;) {
        rp_piece piece = {0};
        rp_wire_piece(&wire, &piece);
        if (wire.status != RP_WIRE_OK) break;
        take_piece(task, &piece, &request, now);
    }
    if (wanted.size) {
        natsConnection_Publish(link->connection, natsMsg_GetReply(message), wanted.data,
                               (int)wanted.size);
    }
    rp_buffer_free(&wanted);
}

/// Most of them have ended, and are in the archive by now.
static void forget_matches(rp_cluster_task *task, rp_time heard_before) {
    for (int i = task->kept.count - 1; i >= 0; i--) {
        relayed *match = rp_map_at(&task->kept, i);
        if (match->heard_at >= heard_before) continue;
        rp_mirror_end(task->cluster->config.archive, match->id, (rp_bytes){0}, 0);
        rp_map_remove(&task->kept, match->id);
        rp_buffer_free(&match->waiting);
        free(match);
    }
}

/// While NATS is down nothing is forgotten, so spectators wait and then go on.
static bool relay(rp_cluster_task *task, rp_link *link, rp_error *error) {
    natsSubscription *pieces = NULL;
    bool working =
        rp_nats_check(natsConnection_SubscribeSync(&pieces, link->connection, RP_LIVE_SUBJECT),
                      "subscribe to NATS", error);
    for (rp_time next_sweep = rp_now() + longest_silence;
         working && rp_cluster_task_should_run(task, link);) {
        natsMsg *message;
        working = rp_link_receive(pieces, idle_timeout, &message, error);
        rp_time now = rp_now();
        if (message) take_message(task, link, message, now);
        natsMsg_Destroy(message);
        task->catching_up = now < link->opened_at + warming_time;
        if (now < next_sweep) continue;
        forget_matches(task, now - longest_silence);
        next_sweep = now + RP_SECOND;
    }
    natsSubscription_Destroy(pieces);
    return working;
}

static void finish(rp_cluster_task *task) {
    forget_matches(task, INT64_MAX);
    rp_map_free(&task->kept);
}

const rp_cluster_task_kind rp_relay = {relay, .finish = finish, .catches_up = true};
