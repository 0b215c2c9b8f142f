#include "storage/claims.h"

#include "format/name.h"
#include "model/rating.h"
#include "model/unicode.h"

static bool refuse_held(const rp_player_record *holder, const char *name, rp_error *refusal) {
    return rp_fail(refusal, "the name %s %s on this server", name,
                   rp_player_is_banned(holder) ? "is banned" : "is taken by another player");
}

/// A skeleton that the player has already is theirs, even if another has it too.
static bool check_skeleton(rp_db *db, const char *name, const char *spelling, rp_player_id id,
                           rp_error *refusal) {
    char *skeleton = rp_name_skeleton(spelling);
    rp_rows row =
        rp_db_query(db,
                    "SELECT name, banned_until > unixepoch() FROM skeletons"
                    " CROSS JOIN holders ON id = skeletons.player WHERE skeleton = ?1"
                    " AND NOT EXISTS (SELECT 1 FROM skeletons WHERE skeleton = ?1 AND player = ?2)",
                    rp_text(skeleton), rp_text(id.text));
    bool distinct = !rp_rows_next(row) ||
                    rp_fail(refusal, "the name %s is too like %s on this server", name,
                            rp_rows_int(row, 1) ? "one that is banned" : rp_rows_text(row, 0));
    free(skeleton);
    return distinct;
}

bool rp_claims_check_name(rp_db *db, const char *name, rp_player_id id, rp_error *refusal) {
    rp_player_record holder;
    if (rp_players_find_other(db, name, id, &holder)) return refuse_held(&holder, name, refusal);
    if (rp_name_is_bots(name)) {
        return rp_fail(refusal, "the name %s is kept for the server's own bots", name);
    }
    char *folded = rp_name_fold(name);
    bool distinct = check_skeleton(db, name, name, id, refusal) &&
                    check_skeleton(db, name, folded, id, refusal);
    free(folded);
    return distinct;
}

static bool key_is_banned(rp_db *db, const uint8_t key[RP_KEY_SIZE]) {
    return rp_db_number(db, "SELECT 1 FROM devices WHERE key = ? AND banned_until > unixepoch()",
                        rp_blob((rp_bytes){key, RP_KEY_SIZE}));
}

bool rp_claims_check_key(rp_db *db, const uint8_t key[RP_KEY_SIZE], rp_error *refusal) {
    return !key_is_banned(db, key) || rp_fail(refusal, "you are banned from this server");
}

bool rp_claims_check_player(rp_db *db, const rp_player_record *player, rp_error *refusal) {
    bool banned = rp_player_is_banned(player);
    for (int i = 0; i < player->device_count; i++) {
        banned = banned || key_is_banned(db, player->devices[i].key);
    }
    return !banned || rp_fail(refusal, "the name %s is banned on this server", player->name);
}

/// Another letter case can make one's own name look like another's, as `biIl` for `biil`. But 1.0
/// kept no spelling, so its players may use any.
static bool check_spelling(rp_db *db, const rp_player_record *player, const char *name,
                           rp_error *refusal) {
    return strcmp(name, player->name) == 0 ||
           rp_player_ids_equal(player->id, rp_id_of_name(name)) ||
           check_skeleton(db, name, name, player->id, refusal);
}

/// Whoever the operator has renamed still asks for the old name, and is told the new one.
static void mention_new_name(rp_db *db, const rp_request *claim, rp_error *refusal) {
    rp_rows row = rp_db_query(db,
                              "SELECT name FROM devices JOIN players ON id = player"
                              " WHERE key = ? AND renamed ORDER BY stamp DESC",
                              rp_blob((rp_bytes){claim->key, sizeof claim->key}));
    if (rp_rows_next(row)) {
        rp_error_set(refusal, "%s; your name is now %s", refusal->message, rp_rows_text(row, 0));
    }
}

/// A device that has not heard of its player's new name must not become another player unawares.
static bool check_not_former(rp_db *db, const rp_request *claim, const char *name,
                             rp_error *refusal) {
    char *folded = rp_name_fold(name);
    rp_rows row = rp_db_query(db,
                              "SELECT name FROM devices JOIN players ON id = player WHERE key = ?"
                              " AND instr(char(10) || former_names, char(10) || ? || char(10))",
                              rp_blob((rp_bytes){claim->key, sizeof claim->key}), rp_text(folded));
    bool unused =
        !rp_rows_next(row) || rp_fail(refusal, "you gave up the name %s; your name is now %s", name,
                                      rp_rows_text(row, 0));
    free(folded);
    return unused;
}

static bool check_held(rp_db *db, const rp_request *claim, const rp_player_record *holder,
                       const char *name, rp_error *refusal) {
    if (rp_player_device_of(holder, claim->key) >= 0) {
        return rp_claims_check_player(db, holder, refusal) &&
               check_spelling(db, holder, name, refusal);
    }
    refuse_held(holder, name, refusal);
    mention_new_name(db, claim, refusal);
    return false;
}

/// `earlier` maps the skeletons of the claim's new names to their folds.
static bool check_against_claim(json_t *earlier, const char *name, rp_error *refusal) {
    char *skeleton = rp_name_skeleton(name), *folded = rp_name_fold(name);
    const char *other = rp_member_text(earlier, skeleton);
    bool distinct = !other[0] || strcmp(other, folded) == 0 ||
                    rp_fail(refusal, "the name %s is too like %s", name, other);
    json_object_set_new(earlier, skeleton, json_string(folded));
    free(skeleton);
    free(folded);
    return distinct;
}

rp_claim_outcome rp_claims_check(rp_db *db, const rp_request *claim, rp_error *refusal) {
    bool allowed = rp_claims_check_key(db, claim->key, refusal);
    int free_count = 0;
    json_t *new_names = json_object();
    for (const char *name = NULL; allowed && (name = rp_claim_next_name(claim, name));) {
        rp_player_record holder;
        bool held = rp_players_find(db, name, &holder);
        free_count += !held;
        allowed = held ? check_held(db, claim, &holder, name, refusal)
                       : check_not_former(db, claim, name, refusal) &&
                             rp_claims_check_name(db, name, (rp_player_id){""}, refusal) &&
                             check_against_claim(new_names, name, refusal);
    }
    json_decref(new_names);
    if (!allowed) return RP_CLAIM_REFUSED;
    if (!free_count) return RP_CLAIM_OWNED;
    if (!claim->has_name_limit || free_count <= claim->max_new_names) return RP_CLAIM_FREE;
    rp_error_set(refusal, "too many new names from your address; try again later");
    return RP_CLAIM_REFUSED;
}

rp_player_record rp_claim_new_player(const rp_request *claim, const char *name) {
    rp_player_record player = rp_player_named(rp_player_id_new(), name);
    rp_player_add_device(&player, claim->key);
    rp_player_stamp(&player, false);
    return player;
}

int rp_claims_grant(rp_db *db, const rp_request *claim, rp_buffer *notices) {
    int count = 0;
    for (const char *name = NULL; (name = rp_claim_next_name(claim, name));) {
        rp_player_record player;
        if (rp_players_find(db, name, &player)) continue;
        player = rp_claim_new_player(claim, name);
        rp_players_write(db, &player, notices);
        count++;
    }
    return count;
}

void rp_claims_list_ids(rp_db *db, const rp_request *claim, rp_buffer *names) {
    for (const char *name = NULL; (name = rp_claim_next_name(claim, name));) {
        rp_player_record player;
        if (!rp_players_find(db, name, &player)) continue;
        rp_claimed_name claimed = {.id = player.id};
        rp_copy_text(claimed.name, sizeof claimed.name, name);
        rp_buffer_append(names, &claimed, sizeof claimed);
    }
}
