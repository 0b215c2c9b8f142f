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
        if (strcmp(room->code, code) == 0)
            rp_room_empty(host, room, "the operator closed the room");
    }
}

void rp_host_rename(rp_host *host, const char *old_name, const char *new_name) {
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
            if (!rp_seat_is_taken(seat) || !rp_names_are_same(seat->player.name, old_name))
                continue;
            rp_copy_text(seat->player.name, sizeof seat->player.name, new_name);
            room->changed = true;
        }
    }
}
