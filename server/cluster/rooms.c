// Sends this host's shards of rooms to the other nodes, and keeps theirs in its directory. NATS
// stores none: a host sends them all again in turn, and that steady sound is its lease.
#include "cluster/task.h"

#include <string.h>

#define PREFIX "reprise.rooms."
/// In place of a shard's number:
#define HELLO "hello"     ///< A node has connected, and wants every shard.
#define GOODBYE "goodbye" ///< A host gives up its lease.

enum { SHARDS_PER_BEAT = 4 };

static const rp_time round_time = 50 * RP_MILLISECOND, beat_interval = 500 * RP_MILLISECOND;
static const rp_time lease_time = 2500 * RP_MILLISECOND;
/// For so long, browsers are still carried to a host that may only have lost NATS.
static const rp_time address_life = 3600 * RP_SECOND;

typedef struct sharer {
    rp_cluster *cluster;
    rp_link *link;
    int next_shard;
    int shards_owed;
} sharer;

static bool publish(rp_cluster *cluster, rp_link *link, const char *name, rp_bytes bytes,
                    rp_error *error) {
    rp_path subject = rp_path_of(PREFIX "%s.%s", cluster->node, name);
    return rp_nats_check(
        natsConnection_Publish(link->connection, subject.text, bytes.data, (int)bytes.size),
        "publish rooms to NATS", error);
}

static bool write_shards(sharer *self, rp_error *error) {
    rp_cluster *cluster = self->cluster;
    rp_buffer shard = {0};
    bool sent = true;
    for (int i = 0; sent && i < RP_DIRECTORY_SHARDS; i++) {
        const int index = (self->next_shard + i) % RP_DIRECTORY_SHARDS;
        shard.size = 0;
        rp_directory_write_shard(cluster->config.directory, index, cluster->config.address,
                                 i >= self->shards_owed, &shard);
        if (!shard.size) continue;
        sent = publish(cluster, self->link, rp_path_of("%d", index).text, rp_buffer_bytes(&shard),
                       error);
    }
    self->next_shard = (self->next_shard + self->shards_owed) % RP_DIRECTORY_SHARDS;
    self->shards_owed = 0;
    rp_buffer_free(&shard);
    return sent;
}

static void take_message(sharer *self, const natsMsg *message) {
    rp_directory *directory = self->cluster->config.directory;
    const char *name = natsMsg_GetSubject(message) + strlen(PREFIX), *dot = strchr(name, '.');
    char node[RP_NODE_ID_SIZE];
    rp_copy_text(node, sizeof node, name);
    if (strcmp(node, self->cluster->node) == 0) return;
    if (strcmp(dot + 1, HELLO) == 0) {
        self->shards_owed = RP_DIRECTORY_SHARDS;
    } else if (strcmp(dot + 1, GOODBYE) == 0) {
        rp_directory_end_lease(directory, node);
    } else {
        rp_directory_read_shard(directory, name, rp_message_bytes(message), rp_now());
    }
}

static bool read_messages(sharer *self, natsSubscription *messages, rp_time timeout,
                          rp_error *error) {
    for (rp_time end = rp_now() + timeout;;) {
        natsMsg *message;
        if (!rp_link_receive(messages, rp_max(end - rp_now(), RP_MILLISECOND), &message, error)) {
            return false;
        }
        if (!message) return true;
        take_message(self, message);
        natsMsg_Destroy(message);
        uint64_t queued = 0;
        natsSubscription_QueuedMsgs(messages, &queued);
        if (!queued && rp_now() >= end) return true;
    }
}

/// A host's silence counts only if NATS itself still answers. So while NATS is down, the rooms that
/// were known can still be joined.
static bool end_leases(sharer *self, natsSubscription *messages, rp_error *error) {
    rp_cluster *cluster = self->cluster;
    const rp_time now = rp_now();
    if (now < self->link->opened_at + lease_time) return true;
    if (!rp_nats_check(natsConnection_FlushTimeout(self->link->connection, RP_NATS_GRACE_MS),
                       "reach NATS", error) ||
        !read_messages(self, messages, 0, error)) {
        return false;
    }
    rp_directory_expire_leases(cluster->config.directory, now - lease_time);
    rp_directory_drop_shards(cluster->config.directory, now - address_life);
    cluster->knows_leases = true;
    return true;
}

static bool share_rooms(rp_cluster_task *task, rp_link *link, rp_error *error) {
    rp_cluster *cluster = task->cluster;
    const bool is_host = cluster->config.role == RP_HOST_NODE;
    sharer self = {cluster, link, .shards_owed = RP_DIRECTORY_SHARDS};
    natsSubscription *messages = NULL;
    bool working = rp_link_subscribe(link, PREFIX "*.*", &messages, error) &&
                   publish(cluster, link, HELLO, (rp_bytes){0}, error);
    rp_time next_beat = 0;
    while (working && rp_cluster_task_should_run(task, link) && !cluster->leaving) {
        if (rp_now() >= next_beat) {
            next_beat = rp_now() + beat_interval;
            self.shards_owed = (int)rp_max(self.shards_owed, SHARDS_PER_BEAT);
            working = end_leases(&self, messages, error);
        }
        working = working && (!cluster->has_checked_journal || write_shards(&self, error)) &&
                  read_messages(&self, messages, is_host ? round_time : beat_interval, error);
    }
    if (cluster->leaving && publish(cluster, link, GOODBYE, (rp_bytes){0}, error)) {
        natsConnection_FlushTimeout(link->connection, RP_NATS_GRACE_MS);
        cluster->has_left = true;
    }
    cluster->knows_leases = false;
    natsSubscription_Destroy(messages);
    return working;
}

const rp_cluster_task_kind rp_room_sharer = {share_rooms};
