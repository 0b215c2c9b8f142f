// Rooms that move between the hosts of a cluster, and telling clients where else they can go.
#include "host/state.h"

#include <string.h>

void rp_moving_send_servers(rp_host *host, rp_peer *peer) {
    rp_buffer list = {0};
    peer->servers_version = rp_directory_servers_version(host->directory);
    rp_directory_list_servers(host->directory, &list);
    if (list.size) {
        rp_peer_send(host, peer, &(rp_message){RP_SERVERS, .servers = rp_buffer_bytes(&list)});
    }
    rp_buffer_free(&list);
}

void rp_moving_send_on(rp_host *host, rp_peer *peer) {
    rp_moving_send_servers(host, peer);
    rp_peer_send(host, peer, &(rp_message){RP_MOVE_ON});
}

bool rp_moving_seek_room(rp_host *host, rp_peer *peer, rp_message *join) {
    const char *code = join->join.wanted.code, *match_id = join->join.return_to;
    if (!host->config.takeovers || join->join.wanted.kind != RP_JOIN_CODE) return false;
    rp_place place =
        match_id[0] ? rp_directory_find_match(host->directory, match_id) : (rp_place){0};
    if (!place.port) place = rp_directory_find_code(host->directory, code);
    if (place.port) {
        // It has moved again since they were sent here, and they would be told that it is gone.
        const bool has_moved = match_id[0] && (place.server[0] || place.port != host->port);
        if (has_moved) rp_moving_send_on(host, peer);
        return has_moved;
    }
    if (peer->has_sought_room || strlen(code) != RP_ROOM_CODE_LENGTH) return false;
    rp_wire wire = rp_wire_writer(&peer->join);
    rp_wire_message(&wire, join);
    rp_request *request = rp_host_request(host, RP_REQUEST_TAKE_OVER, "");
    rp_copy_text(request->code, sizeof request->code, code);
    memcpy(request->key, peer->key, sizeof request->key);
    request->port = host->port;
    peer->serial = request->serial;
    rp_queue_push(host->config.takeovers, request);
    return true;
}

void rp_moving_take_answer(rp_host *host, rp_peer *peer, const rp_reply *reply) {
    rp_buffer encoded = peer->join;
    peer->join = (rp_buffer){0};
    rp_message join = {0};
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&encoded));
    rp_wire_message(&wire, &join);
    if (reply->granted) {
        peer->has_sought_room = true;
        rp_lobby_ask(host, peer, &join);
        peer->has_sought_room = false;
    } else if (join.join.return_to[0]) {
        rp_moving_send_on(host, peer);
    } else {
        rp_peer_answer(host, peer, RP_REFUSED, reply->refusal.message);
    }
    rp_buffer_free(&encoded);
}

static bool is_named(rp_bytes names, const char *name) {
    for (size_t i = 0; i < names.size; i += RP_MATCH_ID_SIZE) {
        if (strcmp((const char *)names.data + i, name) == 0) return true;
    }
    return false;
}

static void evict(rp_host *host, rp_room *room, bool keeps_match) {
    // One that it began after it was cut off is in no other host's hands.
    if (keeps_match && room->hosted && !room->hosted->serial) {
        rp_recording_interrupt(&room->hosted->recording);
        rp_hosted_match_archive(host, room);
    }
    for (int i = 0; i < rp_member_count(room); i++) rp_moving_send_on(host, rp_member_at(room, i));
    rp_room_unstore(host, room->code);
    rp_room_destroy(host, room);
}

void rp_host_evict(rp_host *host, rp_bytes names) {
    for (int i = rp_room_count(host) - 1; i >= 0; i--) {
        rp_room *room = rp_room_at(host, i);
        const bool loses_match = room->hosted && is_named(names, room->hosted->id);
        if (!is_named(names, room->code) && !(loses_match && rp_hosted_match_is_live(room->hosted)))
            continue;
        evict(host, room, !loses_match);
        rp_buffer_remove(&host->rooms, i * sizeof room, sizeof room);
    }
}

void rp_host_adopt(rp_host *host, rp_bytes stored_room, rp_hosted_match *hosted) {
    char code[RP_ROOM_CODE_SIZE] = "";
    rp_wire wire = rp_wire_reader(stored_room);
    rp_wire_text(&wire, code, sizeof code);
    const rp_place place = rp_directory_find_code(host->directory, code);
    if (code[0] && (!place.port || place.server[0])) rp_host_restore_room(host, stored_room);
    // Should its room be missing, nothing says that the match is public.
    if (hosted) rp_host_install(host, hosted, (rp_visibility){.is_private = true});
}

void rp_host_send_everyone_on(rp_host *host) {
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *peer = host->peers[link];
        if (peer && (peer->room || peer->watch.id[0])) rp_moving_send_on(host, peer);
    }
    host->transport.network->flush(host->transport.network);
}
