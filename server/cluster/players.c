#include "cluster/players.h"

#include "archive/catalog.h"
#include "cluster/task.h"
#include "format/name.h"
#include "model/unicode.h"
#include "storage/claims.h"

enum { MAX_ATTEMPTS = 4 };

static const rp_time idle_timeout = 50 * RP_MILLISECOND;

static void parse(rp_bytes text, rp_item *item) {
    rp_player_item(json_loadb((const char *)text.data, text.size, 0, NULL), item);
}

bool rp_player_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error) {
    (void)link, (void)error;
    parse(rp_message_bytes(message), item);
    return true;
}

typedef struct bucket {
    rp_link *link;
    rp_archive *archive;
    rp_error *error; ///< Of any function below that returns false.
} bucket;

/// A key as it was read.
typedef struct entry {
    rp_path key;
    uint64_t revision; ///< 0 if it is missing.
    rp_item player;
} entry;

/// Takes over `text`.
static rp_path key_of(const char *prefix, char *text) {
    rp_path key =
        rp_path_of("%s%s", prefix, rp_digest_of((rp_bytes){(uint8_t *)text, strlen(text)}).text);
    free(text);
    return key;
}

/// Not by kvStore_Get(), which any replica may answer, however far behind it is.
static bool load(bucket self, entry *wanted) {
    natsMsg *found;
    bool loaded =
        rp_link_last(self.link, RP_NAMES_STREAM,
                     rp_path_of(RP_NAMES_PREFIX "%s", wanted->key.text).text, &found, self.error);
    if (found) {
        wanted->revision = natsMsg_GetSequence(found);
        parse(rp_message_bytes(found), &wanted->player);
    }
    natsMsg_Destroy(found);
    return loaded;
}

static bool take(bucket self, const entry *read) {
    return !read->player.kind[0] ||
           rp_replication_take(self.archive, &read->player, 1, NULL, self.error);
}

/// `*stored` says that no other node wrote the key first.
static bool replace(bucket self, const entry *old, const rp_player_record *player, bool *stored) {
    json_t *about = rp_player_to_json(player);
    char *text = rp_json_text(about);
    kvStore *store = self.link->bucket;
    natsStatus status = old->revision
                            ? kvStore_UpdateString(NULL, store, old->key.text, text, old->revision)
                            : kvStore_CreateString(NULL, store, old->key.text, text);
    free(text);
    json_decref(about);
    *stored = status == NATS_OK;
    return status == NATS_ERR || rp_nats_check(status, "store a name in NATS", self.error);
}

static bool give_up(bucket self) {
    return rp_fail(self.error, "cannot store a name in NATS");
}

/// A name that has not changed since 1.0 has no claim, and this node may not have read it yet.
static bool take_owner_from_1_0(bucket self, const char *name) {
    entry old = {key_of(RP_PLAYER_KEY_PREFIX, rp_name_fold(name))};
    bool done = load(self, &old) && take(self, &old);
    rp_item_free(&old.player);
    return done;
}

/// If it is not `*won`, the archive then knows the player who has it.
static bool win_claim(bucket self, rp_path key, const rp_player_record *player, bool is_new,
                      bool *won) {
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        entry claim = {key};
        bool done = load(self, &claim), is_free = true;
        bool is_own = strcmp(claim.player.name, player->id.text) == 0;
        *won = is_own && rp_member_int(claim.player.about, "stamp") >= player->stamp;
        if (done && !is_own) {
            done = take(self, &claim) &&
                   rp_replication_name_is_free(self.archive, player, is_new, &is_free, self.error);
        }
        if (done && is_free && !*won) done = replace(self, &claim, player, won);
        rp_item_free(&claim.player);
        if (!done || !is_free || *won) return done;
    }
    return give_up(self);
}

/// A name that is not new was given by an operator, or before the node joined. It may look like
/// another.
static bool win_name(bucket self, const rp_player_record *player, bool is_new, bool *won) {
    rp_path exact = key_of("claim.", rp_name_fold(player->name));
    rp_path alike = key_of("claim.", rp_name_skeleton(player->name));
    if (!win_claim(self, exact, player, is_new, won)) return false;
    if (!*won || !is_new || strcmp(exact.text, alike.text) == 0) return true;
    bool done = win_claim(self, alike, player, is_new, won);
    if (!*won) kvStore_Delete(self.link->bucket, exact.text); // Or its record would pass for true.
    return done;
}

static bool try_to_publish(bucket self, const entry *theirs, rp_player_id id, bool *settled) {
    rp_player_record player;
    bool found, won = true;
    if (!rp_replication_player(self.archive, id, &player, &found, self.error)) return false;
    *settled = !found;
    if (!found) return true;
    if (theirs->revision && rp_member_int(theirs->player.about, "stamp") >= player.stamp) {
        json_t *own = rp_player_to_json(&player);
        *settled = json_equal(own, theirs->player.about) || take(self, theirs);
        json_decref(own);
        return *settled;
    }
    if (!take_owner_from_1_0(self, player.name) ||
        !rp_replication_player(self.archive, id, &player, &found, self.error)) {
        return false;
    }
    bool holds_name = player.device_count || rp_player_is_banned(&player);
    if (holds_name && !win_name(self, &player, false, &won)) return false;
    return won ? replace(self, theirs, &player, settled)
               : rp_replication_yield_name(self.archive, id, self.error);
}

bool rp_player_publish(rp_link *link, rp_archive *archive, rp_player_id id, rp_error *error) {
    bucket self = {link, archive, error};
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        entry theirs = {rp_path_of(RP_PLAYER_KEY_PREFIX "%s", id.text)};
        bool settled = false;
        bool done = load(self, &theirs) && try_to_publish(self, &theirs, id, &settled);
        rp_item_free(&theirs.player);
        if (!done || settled) return done;
    }
    return give_up(self);
}

// Requests for names that are free in this node's copy are decided by the bucket.

static bool take_winner(bucket self, const rp_player_record *player) {
    entry registered = {0};
    rp_player_item(rp_player_to_json(player), &registered.player);
    bool done = take(self, &registered);
    rp_item_free(&registered.player);
    return done;
}

/// Whoever gets the name, the archive then knows. Counts it in `reply` if it is the claimant.
static bool register_name(bucket self, const char *name, rp_request *claim, rp_reply *reply) {
    rp_player_record player = rp_claim_new_player(claim, name);
    bool is_free, won = false;
    if (!rp_replication_name_is_free(self.archive, &player, true, &is_free, self.error))
        return false;
    if (is_free && !(take_owner_from_1_0(self, name) && win_name(self, &player, true, &won))) {
        return false;
    }
    if (!won) return true;
    reply->new_names++;
    claim->max_new_names--;
    // Published before the answer, so that the other hosts know them should this one stop now.
    return take_winner(self, &player) &&
           replace(self, &(entry){rp_path_of(RP_PLAYER_KEY_PREFIX "%s", player.id.text)}, &player,
                   &(bool){false});
}

static void refuse_for_now(rp_request *request, int new_names) {
    rp_request_answer(request, (rp_reply){.new_names = new_names,
                                          .refusal = {"the server cannot register a new name now; "
                                                      "wait a moment and try again"}});
}

static bool answer_claim(bucket self, rp_request *claim) {
    rp_reply reply = {0};
    bool working = true;
    for (int i = 0; working && i < MAX_ATTEMPTS; i++) {
        rp_replication_check_claim(self.archive, claim, &reply);
        if (reply.granted || reply.refusal.message[0]) {
            rp_request_answer(claim, reply);
            return true;
        }
        for (const char *name = NULL; working && (name = rp_claim_next_name(claim, name));) {
            working = register_name(self, name, claim, &reply);
        }
    }
    refuse_for_now(claim, reply.new_names);
    return working;
}

static bool answer_rename(bucket self, rp_request *request) {
    rp_player_record player;
    rp_reply refused = {0};
    bool working = true, won = false;
    for (int i = 0; working && !won && i < MAX_ATTEMPTS; i++) {
        if (!rp_replication_plan_rename(self.archive, request, &player, &refused.refusal)) {
            rp_request_answer(request, refused);
            return true;
        }
        working = take_owner_from_1_0(self, player.name) && win_name(self, &player, true, &won);
    }
    if (won) {
        rp_request_answer(request, rp_replication_rename(self.archive, request));
    } else {
        refuse_for_now(request, 0);
    }
    return working;
}

static bool answer_vouch(bucket self, rp_request *request) {
    bool working = true;
    for (int i = 0; working && i <= MAX_ATTEMPTS; i++) {
        rp_player_record player;
        rp_reply refused = {0};
        const rp_claim_outcome outcome =
            rp_replication_find_vouched(self.archive, request, &player, &refused.refusal);
        if (outcome != RP_CLAIM_FREE) {
            rp_request_answer(request,
                              outcome == RP_CLAIM_OWNED ? rp_subjects_reply(&player) : refused);
            return true;
        }
        bool won = false;
        working = take_owner_from_1_0(self, player.name) && win_name(self, &player, true, &won) &&
                  (!won || take_winner(self, &player));
    }
    refuse_for_now(request, 0);
    return working;
}

/// NATS says at once if nobody listens, so any other outcome means that someone does.
static bool names_are_missing(const rp_cluster *cluster, rp_link *link) {
    natsMsg *reply = NULL;
    natsStatus status = natsConnection_Request(&reply, link->connection, RP_RESTORING_SUBJECT, NULL,
                                               0, RP_NATS_GRACE_MS);
    natsMsg_Destroy(reply);
    return status != NATS_NO_RESPONDERS || cluster->names_lost_at;
}

static bool answer_claims(rp_cluster_task *task, rp_link *link, rp_error *error) {
    rp_cluster *cluster = task->cluster;
    bool working = rp_link_prepare(link, RP_NAMES_STREAM, error);
    bucket self = {link, cluster->config.archive, error};
    while (working && rp_cluster_task_should_run(task, link)) {
        rp_request *request = rp_queue_pop(cluster->claims, idle_timeout);
        if (!request) continue;
        if (names_are_missing(cluster, link)) {
            refuse_for_now(request, 0);
            continue;
        }
        working = (request->kind == RP_REQUEST_CLAIM   ? answer_claim
                   : request->kind == RP_REQUEST_VOUCH ? answer_vouch
                                                       : answer_rename)(self, request);
    }
    return working;
}

static void refuse_queued_claims(rp_cluster_task *task) {
    for (rp_request *claim; (claim = rp_queue_pop(task->cluster->claims, 0));)
        refuse_for_now(claim, 0);
}

const rp_cluster_task_kind rp_claim_handler = {answer_claims, refuse_queued_claims};
