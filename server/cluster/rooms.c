// Keeps this host's shards of rooms in their bucket, and the other hosts' in its directory.
#include "cluster/task.h"

#include <string.h>

static const rp_time round_time = 100 * RP_MILLISECOND;
/// Sheets are written again this often, and those of a host that has fallen silent are dropped.
static const rp_time renewal_time = 4 * RP_SECOND, shard_life = 13 * RP_SECOND;

/// It waits for no acknowledgement, since a shard that is lost is soon renewed.
static bool write_shards(const rp_cluster *cluster, rp_link *link, bool renew, rp_error *error) {
    if (cluster->config.role == RP_WEB_NODE) return true;
    rp_buffer shard = {0};
    natsStatus status = NATS_OK;
    for (int i = 0; i < RP_DIRECTORY_SHARDS && status == NATS_OK; i++) {
        shard.size = 0;
        rp_directory_write_shard(cluster->config.directory, i, cluster->config.address, !renew,
                                 &shard);
        if (!shard.size) continue;
        rp_path subject =
            rp_path_of("$KV.%s.%s.%d", kvStore_Bucket(link->bucket), cluster->node, i);
        status =
            natsConnection_Publish(link->connection, subject.text, shard.data, (int)shard.size);
    }
    rp_buffer_free(&shard);
    return rp_nats_check(status, "publish rooms to NATS", error);
}

static bool read_shards(const rp_cluster *cluster, kvWatcher *watcher, rp_error *error) {
    for (rp_time end = rp_now() + round_time, left; (left = end - rp_now()) > RP_MILLISECOND;) {
        kvEntry *entry = NULL;
        natsStatus status = kvWatcher_Next(&entry, watcher, left / RP_MILLISECOND);
        if (status == NATS_TIMEOUT) break;
        if (!rp_nats_check(status, "read rooms from NATS", error)) return false;
        if (entry && strncmp(kvEntry_Key(entry), cluster->node, strlen(cluster->node)) != 0) {
            rp_directory_read_shard(cluster->config.directory, kvEntry_Key(entry),
                                    rp_entry_bytes(entry), rp_now());
        }
        kvEntry_Destroy(entry);
    }
    return true;
}

/// While NATS is down nothing is dropped, so the rooms that were known can still be joined.
static bool share_rooms(rp_cluster_task *task, rp_link *link, rp_error *error) {
    const rp_cluster *cluster = task->cluster;
    kvWatcher *watcher = NULL;
    bool working =
        rp_link_prepare(link, RP_ROOMS_BUCKET, error) &&
        rp_nats_check(kvStore_WatchAll(&watcher, link->bucket, NULL), "watch rooms in NATS", error);
    for (rp_time next_renewal = 0; working && rp_cluster_task_should_run(task, link);) {
        rp_time now = rp_now();
        bool renew = now >= next_renewal;
        if (renew) next_renewal = now + renewal_time;
        if (renew && now > link->opened_at + shard_life) {
            rp_directory_drop_shards(cluster->config.directory, now - shard_life);
        }
        working = write_shards(cluster, link, renew, error) && read_shards(cluster, watcher, error);
    }
    kvWatcher_Destroy(watcher);
    return working;
}

const rp_cluster_task_kind rp_room_sharer = {share_rooms};
