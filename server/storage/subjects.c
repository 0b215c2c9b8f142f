#include "storage/subjects.h"

/// A studio's names need not be unique, but ours are. So one that is taken gets some of the
/// player's id as an ending.
static bool choose_name(rp_db *db, const char *wanted, rp_player_record *player,
                        rp_error *refusal) {
    rp_player_record holder;
    const bool is_forbidden =
        rp_players_find_other(db, wanted, player->id, &holder) && !holder.device_count;
    rp_copy_text(player->name, sizeof player->name, wanted);
    for (int digits = 4; !rp_claims_check_name(db, player->name, player->id, refusal);
         digits *= 2) {
        if (is_forbidden || digits > RP_PLAYER_ID_LENGTH) return false;
        rp_player_name_with_id(db, player, wanted, digits);
    }
    return true;
}

rp_claim_outcome rp_subjects_find_player(rp_db *db, const rp_request *request,
                                         rp_player_record *player, rp_error *refusal) {
    const char *subject = (const char *)request->bytes.data, *name = request->name;
    if (!rp_claims_check_key(db, request->key, refusal)) return RP_CLAIM_REFUSED;
    *player = rp_player_named(rp_id_of_subject(subject), "");
    const bool is_known = rp_players_read(db, player->id, player);
    // Their name here changes only when the ticket's does, so an operator's rename holds.
    if (player->device_count && (!name[0] || strcmp(name, player->ticket_name) == 0)) {
        return RP_CLAIM_OWNED;
    }
    if (!name[0]) rp_error_set(refusal, RP_TICKET_EXPIRED);
    if (!name[0] || !choose_name(db, name, player, refusal)) return RP_CLAIM_REFUSED;
    player->renamed = is_known;
    rp_copy_text(player->subject, sizeof player->subject, subject);
    rp_copy_text(player->ticket_name, sizeof player->ticket_name, name);
    if (!player->device_count) rp_player_add_device(player, request->key);
    rp_player_stamp(player, false);
    return RP_CLAIM_FREE;
}

rp_reply rp_subjects_reply(const rp_player_record *player) {
    rp_reply reply = {.granted = true};
    rp_buffer_append(&reply.bytes, player->name, strlen(player->name) + 1);
    return reply;
}

rp_reply rp_subjects_vouch(rp_db *db, const rp_request *request, rp_buffer *notices) {
    rp_player_record player;
    rp_reply refused = {0};
    const rp_claim_outcome outcome =
        rp_subjects_find_player(db, request, &player, &refused.refusal);
    if (outcome == RP_CLAIM_FREE) rp_players_write(db, &player, notices);
    return outcome == RP_CLAIM_REFUSED ? refused : rp_subjects_reply(&player);
}
