#include "simulator/archive.h"

#include "format/name.h"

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

static bool claim(sim_archive *archive, const char *name, const uint8_t *key) {
    owner claimant = {rp_name_fold(name)};
    memcpy(claimant.key, key, sizeof claimant.key);
    for (int i = 0; i < RP_LENGTH(owner, &archive->owners); i++) {
        const owner *known = &RP_ITEMS(owner, &archive->owners)[i];
        if (strcmp(known->folded_name, claimant.folded_name) != 0) continue;
        free(claimant.folded_name);
        return memcmp(known->key, key, sizeof known->key) == 0;
    }
    rp_buffer_append(&archive->owners, &claimant, sizeof claimant);
    return true;
}

static void store(sim_archive *archive, const rp_request *request) {
    if (request->kind == RP_REQUEST_BEGIN) {
        sim_stored_match begun = {.listing = request->listing};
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
    if (request->max_size) piece = rp_bytes_up_to(piece, request->max_size);
    rp_buffer_append(&reply->bytes, piece.data, piece.size);
    reply->total_size = match->file.size;
}

static void carry_out(sim_archive *archive, const rp_request *request) {
    rp_reply reply = {request->kind, request->ticket, .granted = true};
    if (request->kind == RP_REQUEST_CLAIM) {
        for (size_t at = 0; at < request->bytes.size && reply.granted;) {
            const char *name = (const char *)request->bytes.data + at;
            reply.granted = claim(archive, name, request->key) ||
                            rp_fail(&reply.refusal, "the name %s is someone else's", name);
            at += strlen(name) + 1;
        }
    } else if (request->kind == RP_REQUEST_FETCH) {
        const sim_stored_match *match = sim_archive_find(archive, request->id);
        reply.granted = match || rp_fail(&reply.refusal, "no such match");
        if (match) fetch(match, request, &reply);
    } else {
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
