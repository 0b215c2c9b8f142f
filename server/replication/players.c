#include "replication/players.h"

#include "archive/accounts.h"
#include "storage/claims.h"
#include "sys/logger.h"

#include <sodium.h>

/// A node of 1.0 would take an object with a `name` and no `owner` for a release.
json_t *rp_player_to_json(const rp_player_record *player) {
    json_t *devices = json_array();
    for (int i = 0; i < player->device_count; i++) {
        char key[2 * RP_KEY_SIZE + 1];
        sodium_bin2hex(key, sizeof key, player->devices[i].key, RP_KEY_SIZE);
        json_array_append_new(devices, json_pack("{ss sI}", "key", key, "added_at",
                                                 (json_int_t)player->devices[i].added_at));
    }
    return json_pack("{ss ss sb ss sI ss sI sI so ss ss}", "id", player->id.text, "display_name",
                     player->name, "renamed", player->renamed, "former_names", player->former_names,
                     "banned_until", (json_int_t)player->banned_until, "link_code",
                     player->link_code, "link_expires_at", (json_int_t)player->link_expires_at,
                     "stamp", (json_int_t)player->stamp, "devices", devices, "subject",
                     player->subject, "ticket_name", player->ticket_name);
}

void rp_player_item(json_t *about, rp_item *item) {
    const char *folded = rp_member_text(about, "name");
    item->about = about;
    if (folded[0]) {
        item->about = json_pack("{ss ss sb sI sI s[{ss}]}", "id", rp_id_of_name(folded).text,
                                "display_name", folded, "is_folded", true, "banned_until",
                                (json_int_t)(rp_member_int(about, "banned") ? RP_FOREVER : 0),
                                "stamp", (json_int_t)rp_member_int(about, "stamp"), "devices",
                                "key", rp_member_text(about, "owner"));
        json_decref(about);
    }
    rp_copy_text(item->name, sizeof item->name, rp_member_text(item->about, "id"));
    if (item->name[0]) rp_copy_text(item->kind, sizeof item->kind, "player");
}

static rp_player_record player_from(const json_t *about) {
    rp_player_record player = rp_player_named(rp_player_id_from(rp_member_text(about, "id")),
                                              rp_member_text(about, "display_name"));
    player.renamed = json_is_true(json_object_get(about, "renamed"));
    rp_copy_text(player.former_names, sizeof player.former_names,
                 rp_member_text(about, "former_names"));
    player.banned_until = rp_member_int(about, "banned_until");
    rp_copy_text(player.link_code, sizeof player.link_code, rp_member_text(about, "link_code"));
    player.link_expires_at = rp_member_int(about, "link_expires_at");
    player.stamp = rp_member_int(about, "stamp");
    rp_copy_text(player.subject, sizeof player.subject, rp_member_text(about, "subject"));
    rp_copy_text(player.ticket_name, sizeof player.ticket_name,
                 rp_member_text(about, "ticket_name"));
    for (size_t i = 0; i < RP_MAX_DEVICES; i++) {
        const json_t *stored = json_array_get(json_object_get(about, "devices"), i);
        const char *hex = rp_member_text(stored, "key");
        rp_player_device device = {.added_at = rp_member_int(stored, "added_at")};
        size_t size = 0;
        sodium_hex2bin(device.key, sizeof device.key, hex, strlen(hex), NULL, &size, NULL);
        if (size == RP_KEY_SIZE) player.devices[player.device_count++] = device;
    }
    return player;
}

void rp_player_take(rp_db *db, const json_t *about, rp_buffer *notices) {
    rp_player_record player = player_from(about), known;
    if (rp_players_read(db, player.id, &known)) {
        if (known.stamp > player.stamp) return;
        if (json_object_get(about, "is_folded") && !known.renamed) {
            memcpy(player.name, known.name, sizeof player.name);
        }
    }
    rp_players_write(db, &player, notices);
}

bool rp_replication_player(rp_archive *archive, rp_player_id id, rp_player_record *player,
                           bool *found, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    *found = rp_players_read(db, id, player);
    return rp_archive_finish(archive, db, error);
}

void rp_replication_refer_claims(rp_archive *archive, rp_queue *cluster_claims) {
    archive->cluster_claims = cluster_claims;
}

void rp_replication_check_claim(rp_archive *archive, const rp_request *claim, rp_reply *reply) {
    reply->refusal.message[0] = '\0';
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool owned = rp_claims_check(db, claim, &reply->refusal) == RP_CLAIM_OWNED;
    if (owned) rp_claims_list_ids(db, claim, &reply->bytes);
    reply->granted = rp_archive_finish(archive, db, &reply->refusal) && owned;
}

rp_claim_outcome rp_replication_find_vouched(rp_archive *archive, const rp_request *request,
                                             rp_player_record *player, rp_error *refusal) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_claim_outcome outcome = rp_subjects_find_player(db, request, player, refusal);
    return rp_archive_finish(archive, db, refusal) ? outcome : RP_CLAIM_REFUSED;
}

bool rp_replication_name_is_free(rp_archive *archive, const rp_player_record *player, bool is_new,
                                 bool *is_free, rp_error *error) {
    rp_player_record other;
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    *is_free = is_new ? rp_claims_check_name(db, player->name, player->id, error)
                      : !rp_players_find_other(db, player->name, player->id, &other);
    return rp_archive_finish(archive, db, error);
}

static bool finish_change(rp_archive *archive, rp_db *db, rp_buffer *notices, rp_error *error) {
    bool done = rp_archive_finish(archive, db, error);
    rp_archive_notify(archive, notices, done);
    return done;
}

bool rp_replication_yield_name(rp_archive *archive, rp_player_id id, rp_error *error) {
    rp_player_record player, other;
    rp_buffer notices = {0};
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    if (rp_players_read(db, id, &player) && rp_players_find_other(db, player.name, id, &other)) {
        if (player.device_count) {
            rp_player_name_with_id(db, &player, other.name, 6);
            player.renamed = true;
            rp_say(RP_WARNING,
                   "the name %s is another's in the cluster, so its player here is now %s",
                   other.name, player.name);
        } else {
            other.banned_until = rp_max(other.banned_until, player.banned_until);
            player.banned_until = 0;
            rp_player_stamp(&other, true);
            rp_players_write(db, &other, &notices);
        }
        rp_player_stamp(&player, false);
        rp_players_write(db, &player, &notices);
    }
    bool done = finish_change(archive, db, &notices, error);
    rp_archive_refresh_names(archive);
    return done;
}

bool rp_replication_plan_rename(rp_archive *archive, const rp_request *request,
                                rp_player_record *player, rp_error *refusal) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool allowed = rp_accounts_plan_rename(db, request, player, refusal);
    if (allowed) rp_player_stamp(player, false);
    return rp_archive_finish(archive, db, refusal) && allowed;
}

rp_reply rp_replication_rename(rp_archive *archive, const rp_request *request) {
    rp_buffer notices = {0};
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    rp_reply reply = rp_accounts_act(archive, db, request, &notices);
    reply.granted &= finish_change(archive, db, &notices, &reply.refusal);
    return reply;
}
