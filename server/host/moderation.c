#include "host/state.h"

#include <string.h>

void rp_host_expel(rp_host *host, const uint8_t key[RP_KEY_SIZE], const char *reason) {
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
            if (!rp_seat_is_taken(seat) || memcmp(seat->key, key, RP_KEY_SIZE) != 0) continue;
            if (seat->peer) {
                rp_room_dismiss(host, seat->peer, reason);
            } else {
                rp_room_free_seat(room, seat, true);
            }
        }
    }
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *peer = host->peers[link];
        if (peer && memcmp(peer->key, key, RP_KEY_SIZE) == 0) rp_peer_drop(host, peer, reason);
    }
}

void rp_host_close_room(rp_host *host, const char *code) {
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        if (strcmp(room->code, code) != 0) continue;
        rp_room_empty(host, room, "the operator closed the room");
        if (room->plan) room->plan->closed = true;
    }
}

static bool rename_if_same(char name[RP_NAME_SIZE], const char *old_name, const char *new_name) {
    const bool same = name[0] && rp_names_are_same(name, old_name);
    if (same) rp_copy_text(name, RP_NAME_SIZE, new_name);
    return same;
}

void rp_host_rename(rp_host *host, const char *old_name, const char *new_name) {
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
            room->changed |= rename_if_same(seat->player.name, old_name, new_name);
        }
        room->changed |= rename_if_same(room->organiser.player.name, old_name, new_name);
        if (!room->plan) continue;
        room->changed |= rename_if_same(room->plan->organiser.name, old_name, new_name);
        for (int j = 0; j < rp_entrant_count(room->plan); j++) {
            room->changed |= rename_if_same(rp_entrant_at(room->plan, j)->name, old_name, new_name);
        }
    }
    for (int link = 0; link < host->link_limit; link++) {
        if (host->peers[link]) rename_if_same(host->peers[link]->vouched.name, old_name, new_name);
    }
}
