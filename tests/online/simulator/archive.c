#include "simulator/archive.h"

#include "format/name.h"
#include "model/rating.h"

#include <string.h>

typedef struct owner {
    char *folded_name;
    uint8_t key[RP_KEY_SIZE];
} owner;

sim_archive sim_archive_open(void) {
    return (sim_archive){rp_queue_create(), rp_feed_create()};
}

void sim_archive_close(sim_archive *archive) {
    for (int i = 0; i < RP_LENGTH(sim_stored_match, &archive->matches); i++) {
        rp_buffer_free(&RP_ITEMS(sim_stored_match, &archive->matches)[i].file);
    }
    for (int i = 0; i < RP_LENGTH(owner, &archive->owners); i++) {
        free(RP_ITEMS(owner, &archive->owners)[i].folded_name);
    }
    for (int i = 0; i < RP_LENGTH(sim_stored_room, &archive->rooms); i++) {
        rp_buffer_free(&RP_ITEMS(sim_stored_room, &archive->rooms)[i].bytes);
    }
    rp_buffer_free(&archive->rooms);
    rp_buffer_free(&archive->matches);
    rp_buffer_free(&archive->owners);
    rp_queue_destroy(archive->requests, rp_request_free);
    rp_feed_destroy(archive->feed);
}

sim_stored_match *sim_archive_find(sim_archive *archive, const char *id) {
    for (int i = 0; i < RP_LENGTH(sim_stored_match, &archive->matches); i++) {
        sim_stored_match *match = &RP_ITEMS(sim_stored_match, &archive->matches)[i];
        if (strcmp(match->id, id) == 0) return match;
    }
    return NULL;
}

static const owner *owner_of(const sim_archive *archive, const char *name) {
    char *folded = rp_name_fold(name);
    const owner *found = NULL;
    for (int i = 0; i < RP_LENGTH(owner, &archive->owners) && !found; i++) {
        const owner *known = &RP_ITEMS(owner, &archive->owners)[i];
        if (strcmp(known->folded_name, folded) == 0) found = known;
    }
    free(folded);
    return found;
}

static bool claim(sim_archive *archive, const rp_request *request, rp_reply *reply) {
    int free_count = 0;
    for (const char *name = NULL; (name = rp_claim_next_name(request, name));) {
        const owner *known = owner_of(archive, name);
        free_count += !known;
        if (known && memcmp(known->key, request->key, sizeof known->key) != 0) {
            return rp_fail(&reply->refusal, "the name %s is someone else's", name);
        }
    }
    if (free_count && request->has_name_limit && free_count > request->max_new_names) {
        return rp_fail(&reply->refusal, "too many new names from your address; try again later");
    }
    for (const char *name = NULL; (name = rp_claim_next_name(request, name));) {
        rp_claimed_name claimed = {.id = rp_id_of_name(name)};
        rp_copy_text(claimed.name, sizeof claimed.name, name);
        rp_buffer_append(&reply->bytes, &claimed, sizeof claimed);
        if (owner_of(archive, name)) continue;
        owner claimant = {rp_name_fold(name)};
        memcpy(claimant.key, request->key, sizeof claimant.key);
        rp_buffer_append(&archive->owners, &claimant, sizeof claimant);
        reply->new_names++;
    }
    return true;
}

static void store(sim_archive *archive, const rp_request *request) {
    if (request->kind == RP_REQUEST_BEGIN) {
        sim_stored_match begun = {.visibility = request->visibility};
        memcpy(begun.id, request->id, sizeof begun.id);
        rp_buffer_append(&archive->matches, &begun, sizeof begun);
    }
    sim_stored_match *match = sim_archive_find(archive, request->id);
    rp_buffer_append(&match->file, request->bytes.data, request->bytes.size);
    match->tick = request->tick;
    match->status = request->status;
    rp_feed_publish(archive->feed, match->id, rp_buffer_bytes(&request->bytes), match->tick,
                    match->status != RP_STATUS_LIVE);
}

static void fetch(const sim_stored_match *match, const rp_request *request, rp_reply *reply) {
    if (match->status == RP_STATUS_LIVE) {
        reply->granted = rp_fail(&reply->refusal, "the match is still live");
        return;
    }
    rp_bytes piece = rp_bytes_from(rp_buffer_bytes(&match->file), request->offset);
    piece = rp_bytes_up_to(piece, request->max_size);
    rp_buffer_append(&reply->bytes, piece.data, piece.size);
    reply->total_size = match->file.size;
}

static void save_room(sim_archive *archive, const rp_request *request) {
    for (int i = 0; i < RP_LENGTH(sim_stored_room, &archive->rooms); i++) {
        sim_stored_room *old = &RP_ITEMS(sim_stored_room, &archive->rooms)[i];
        if (strcmp(old->code, request->code) != 0) continue;
        rp_buffer_free(&old->bytes);
        rp_buffer_remove(&archive->rooms, i * sizeof *old, sizeof *old);
        break;
    }
    if (!request->bytes.size) return;
    sim_stored_room room = {0};
    memcpy(room.code, request->code, sizeof room.code);
    rp_buffer_append(&room.bytes, request->bytes.data, request->bytes.size);
    rp_buffer_append(&archive->rooms, &room, sizeof room);
}

static void carry_out(sim_archive *archive, const rp_request *request) {
    rp_reply reply = {request->kind, request->serial, .granted = true};
    if (request->kind == RP_REQUEST_CLAIM) {
        reply.granted = claim(archive, request, &reply);
    } else if (request->kind == RP_REQUEST_SAVE_ROOM) {
        save_room(archive, request);
        return;
    } else if (request->kind == RP_REQUEST_ACCOUNT) {
        reply.granted = rp_fail(&reply.refusal, "the simulator keeps no accounts");
    } else if (request->kind == RP_REQUEST_FETCH) {
        const sim_stored_match *match = sim_archive_find(archive, request->id);
        reply.granted = match || rp_fail(&reply.refusal, "no such match");
        if (match) fetch(match, request, &reply);
    } else if (request->kind != RP_REQUEST_COMMIT) {
        store(archive, request);
        if (request->status == RP_STATUS_LIVE) return;
    }
    rp_queue_push(request->replies, rp_duplicate(&reply, sizeof reply));
}

void sim_archive_commit(sim_archive *archive) {
    for (rp_request *next; (next = rp_queue_pop(archive->requests, 0)); rp_request_free(next)) {
        carry_out(archive, next);
    }
}
