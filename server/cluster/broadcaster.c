// A host's side of live.h.
#include "cluster/live.h"
#include "cluster/task.h"
#include "feed/follower.h"
#include "replication/replication.h"

#include <string.h>

enum { MAX_ROUND_SIZE = 4 << 20 }; ///< Of what is sent again, so that NATS's readers keep up.

static const rp_time round_time = 10 * RP_MILLISECOND;
/// A match's object is sent again this often, as a heartbeat.
static const rp_time object_interval = 2 * RP_SECOND, quiet_interval = 500 * RP_MILLISECOND;

typedef struct live_match {
    char id[RP_MATCH_ID_SIZE];
    rp_feed_reader *reader;
    rp_follower follower;
    rp_time object_due;
} live_match;

typedef struct broadcaster {
    const rp_cluster_config *config;
    rp_link *link;
    rp_path inbox;
    rp_map matches;
    rp_buffer message, bytes, object;
    size_t round_size;
    bool unfinished; ///< Another round is needed even if the feed has no news.
} broadcaster;

static void add_new_matches(broadcaster *self) {
    rp_buffer ids = {0};
    rp_feed_list(self->config->feed, &ids);
    for (size_t offset = 0; offset < ids.size; offset += RP_MATCH_ID_SIZE) {
        const char *id = (char *)ids.data + offset;
        if (rp_map_find(&self->matches, id)) continue;
        live_match fresh = {.reader = rp_feed_open_uncounted(self->config->feed, id)};
        memcpy(fresh.id, id, sizeof fresh.id);
        if (fresh.reader) rp_map_add(&self->matches, rp_duplicate(&fresh, sizeof fresh));
    }
    rp_buffer_free(&ids);
}

static void drop(broadcaster *self, live_match *match) {
    rp_map_remove(&self->matches, match->id);
    rp_feed_close(match->reader);
    free(match);
}

static void add_piece(broadcaster *self, live_match *match, rp_time now) {
    self->bytes.size = self->object.size = 0;
    size_t offset = match->follower.offset;
    size_t limit = rp_follower_limit(&match->follower,
                                     self->round_size < MAX_ROUND_SIZE ? RP_NATS_CHUNK_SIZE : 0);
    rp_feed_progress progress = rp_feed_read(match->reader, offset, limit, &self->bytes);
    if (progress.ended) { // The end comes with the whole match, through the stream.
        drop(self, match);
        return;
    }
    bool news = rp_follower_advance(&match->follower, self->bytes.size, progress);
    bool is_latest = match->follower.offset == progress.size;
    self->unfinished |= !is_latest;
    if (is_latest && now >= match->object_due) {
        rp_replication_live_object(self->config->archive, match->id, &self->object);
        match->object_due = now + object_interval;
    }
    if (!news && !self->object.size) return;
    rp_piece piece = {"",        offset,        rp_buffer_bytes(&self->bytes),
                      is_latest, progress.tick, rp_buffer_bytes(&self->object)};
    memcpy(piece.id, match->id, sizeof piece.id);
    rp_wire wire = rp_wire_writer(&self->message);
    rp_wire_piece(&wire, &piece);
    self->round_size += self->bytes.size;
}

static bool send_round(broadcaster *self, rp_time now, rp_error *error) {
    add_new_matches(self);
    self->round_size = 0;
    self->unfinished = false;
    natsStatus status = NATS_OK;
    for (int i = self->matches.count - 1; i >= 0 && status == NATS_OK; i--) {
        add_piece(self, rp_map_at(&self->matches, i), now);
        if (self->message.size < (i ? RP_NATS_CHUNK_SIZE : 1)) continue;
        status =
            natsConnection_PublishRequest(self->link->connection, RP_LIVE_SUBJECT, self->inbox.text,
                                          self->message.data, (int)self->message.size);
        self->message.size = 0;
    }
    return rp_nats_check(status, "publish live matches to NATS", error);
}

static void rewind_matches(broadcaster *self, rp_bytes request) {
    for (rp_wire wire = rp_wire_reader(request); wire.input.size && wire.status == RP_WIRE_OK;) {
        rp_piece wanted = {0};
        rp_wire_piece(&wire, &wanted);
        live_match *match = rp_map_find(&self->matches, wanted.id);
        if (!match || wanted.offset >= match->follower.offset) continue;
        match->follower = (rp_follower){wanted.offset};
        match->object_due = 0;
        self->unfinished = true;
    }
}

/// With no web node listening, NATS says so in reply to each message.
static bool await_request(broadcaster *self, natsSubscription *requests, rp_error *error) {
    natsMsg *request = NULL;
    natsStatus status = natsSubscription_NextMsg(&request, requests, round_time / RP_MILLISECOND);
    if (request) rewind_matches(self, rp_message_bytes(request));
    natsMsg_Destroy(request);
    return status == NATS_TIMEOUT || status == NATS_NO_RESPONDERS ||
           rp_nats_check(status, "receive from NATS", error);
}

static bool broadcast(rp_cluster_task *task, rp_link *link, rp_error *error) {
    broadcaster self = {&task->cluster->config, link,
                        rp_path_of("reprise.resend.%s", task->cluster->node)};
    natsSubscription *requests = NULL;
    bool working =
        rp_nats_check(natsConnection_SubscribeSync(&requests, link->connection, self.inbox.text),
                      "subscribe to NATS", error);
    int64_t seen = 0;
    for (rp_time last_round_at = 0; working && rp_cluster_task_should_run(task, link);) {
        int64_t publications = rp_feed_publications(self.config->feed);
        rp_time now = rp_now();
        bool is_due =
            publications != seen || self.unfinished || now > last_round_at + quiet_interval;
        if (is_due && now >= last_round_at + round_time) {
            seen = publications;
            last_round_at = now;
            working = send_round(&self, now, error);
        }
        working = working && await_request(&self, requests, error);
    }
    while (self.matches.count) drop(&self, rp_map_at(&self.matches, self.matches.count - 1));
    rp_map_free(&self.matches);
    rp_buffer_free(&self.message);
    rp_buffer_free(&self.bytes);
    rp_buffer_free(&self.object);
    natsSubscription_Destroy(requests);
    return working;
}

const rp_cluster_task_kind rp_broadcaster = {broadcast};
