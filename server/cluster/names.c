#include "cluster/names.h"

#include "archive/catalog.h"
#include "cluster/task.h"
#include "format/name.h"
#include "model/json.h"

#include <sodium.h>
#include <string.h>

enum { MAX_ATTEMPTS = 4 };

static const rp_time idle_timeout = 50 * RP_MILLISECOND;

static json_t *parse(rp_bytes text) {
    return json_loadb((const char *)text.data, text.size, 0, NULL);
}

bool rp_name_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error) {
    (void)link, (void)error;
    item->about = parse(rp_message_bytes(message));
    rp_copy_text(item->name, sizeof item->name, rp_member_text(item->about, "name"));
    if (item->name[0]) rp_copy_text(item->kind, sizeof item->kind, "name");
    return true;
}

static natsStatus try_to_publish(kvStore *bucket, const char *key, rp_item *item) {
    kvEntry *entry = NULL;
    natsStatus status = kvStore_Get(&entry, bucket, key);
    if (status != NATS_OK && status != NATS_NOT_FOUND) return status;
    json_t *theirs = entry ? parse(rp_entry_bytes(entry)) : NULL;
    if (rp_member_int(theirs, "stamp") >= rp_member_int(item->about, "stamp")) {
        json_object_update(item->about, theirs);
    } else {
        // A ban reaches the name's owner even if this node had not heard of them.
        if (rp_member_int(item->about, "banned") && !rp_member_text(item->about, "owner")[0]) {
            json_object_set_new(item->about, "owner", json_string(rp_member_text(theirs, "owner")));
        }
        char *text = rp_json_text(item->about);
        status = entry ? kvStore_UpdateString(NULL, bucket, key, text, kvEntry_Revision(entry))
                       : kvStore_CreateString(NULL, bucket, key, text);
        free(text);
    }
    json_decref(theirs);
    kvEntry_Destroy(entry);
    return status;
}

bool rp_name_publish(rp_link *link, rp_item *item, rp_error *error) {
    rp_digest digest = rp_digest_of((rp_bytes){(uint8_t *)item->name, strlen(item->name)});
    rp_path key = rp_path_of(RP_NAME_KEY_PREFIX "%s", digest.text);
    natsStatus status = NATS_ERR; // Which is also how it says that another node wrote first.
    for (int i = 0; i < MAX_ATTEMPTS && status == NATS_ERR; i++) {
        status = try_to_publish(link->bucket, key.text, item);
    }
    return rp_nats_check(status, "store a name in NATS", error);
}

// Claims on names that are free in this node's copy are decided by the bucket.

/// Whoever gets the name, the archive then knows. Counts it in `reply` if it is the claimant.
static bool register_name(rp_archive *archive, rp_link *link, const char *name, rp_request *claim,
                          rp_reply *reply, rp_error *error) {
    rp_item item = {"name"};
    char *folded = rp_name_fold(name), owner[2 * RP_KEY_SIZE + 1];
    rp_copy_text(item.name, sizeof item.name, folded);
    free(folded);
    sodium_bin2hex(owner, sizeof owner, claim->key, sizeof claim->key);
    bool done = rp_replication_read(archive, &item, error);
    if (done && !rp_member_text(item.about, "owner")[0] && !rp_member_int(item.about, "banned")) {
        json_int_t stamp = rp_member_int(item.about, "stamp") + 1;
        json_decref(item.about);
        item.about = json_pack("{ss ss si sI}", "name", item.name, "owner", owner, "banned", 0,
                               "stamp", stamp);
        done = rp_name_publish(link, &item, error);
        bool won = done && strcmp(rp_member_text(item.about, "owner"), owner) == 0;
        reply->new_names += won;
        claim->max_new_names -= won;
        done = done && rp_replication_take(archive, &item, 1, NULL, error);
    }
    rp_item_free(&item);
    return done;
}

static void refuse_for_now(rp_request *claim, int new_names) {
    rp_request_answer(claim, (rp_reply){.new_names = new_names,
                                        .refusal = {"the server cannot register a new name now; "
                                                    "wait a moment and try again"}});
}

static bool answer_claim(rp_archive *archive, rp_link *link, rp_request *claim, rp_error *error) {
    rp_reply reply = {0};
    bool working = true;
    // The bucket's answer can be that the name was released, and then it is worth asking again.
    for (int i = 0; working && i < MAX_ATTEMPTS; i++) {
        reply.granted = rp_replication_owns(archive, claim, &reply.refusal);
        if (reply.granted || reply.refusal.message[0]) {
            rp_request_answer(claim, reply);
            return true;
        }
        for (const char *name = NULL; working && (name = rp_claim_next_name(claim, name));) {
            working = register_name(archive, link, name, claim, &reply, error);
        }
    }
    refuse_for_now(claim, reply.new_names);
    return working;
}

static bool answer_claims(rp_cluster_task *task, rp_link *link, rp_error *error) {
    rp_cluster *cluster = task->cluster;
    bool working = rp_link_prepare(link, RP_NAMES_BUCKET, error);
    while (working && rp_cluster_task_should_run(task, link)) {
        rp_request *claim = rp_queue_pop(cluster->claims, idle_timeout);
        if (claim) working = answer_claim(cluster->config.archive, link, claim, error);
    }
    return working;
}

static void refuse_queued_claims(rp_cluster_task *task) {
    for (rp_request *claim; (claim = rp_queue_pop(task->cluster->claims, 0));)
        refuse_for_now(claim, 0);
}

const rp_cluster_task_kind rp_claim_handler = {answer_claims, refuse_queued_claims};
