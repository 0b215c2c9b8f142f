// A leader who has no seat. They are a member of the room like any other, and are sent no match.
#include "host/state.h"

#include <string.h>

static void appoint(rp_room *room, rp_peer *peer, const rp_player *player) {
    room->organiser = (rp_seat){.peer = peer, .player = *player, .device = peer->device};
    memcpy(room->organiser.key, peer->key, RP_KEY_SIZE);
}

void rp_organiser_admit(rp_host *host, rp_room *room, rp_peer *peer, const rp_player *player) {
    if (room->organiser.peer) {
        rp_room_dismiss(host, room->organiser.peer, "you now lead this room from somewhere else");
    }
    appoint(room, peer, player);
    rp_room_admit(host, room, peer);
}

bool rp_organiser_is(const rp_room *room, const rp_peer *peer, const char *name) {
    const bool has_led = rp_names_are_same(room->organiser.player.name, name);
    if (rp_ticket_has_expired(peer)) return has_led && room->organiser.device == peer->device;
    return room->plan ? rp_entrant_fits(&room->plan->organiser, peer, name) : has_led;
}

static void stand(rp_room *room, rp_peer *peer) {
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer != peer) continue;
        if (!room->organiser.peer) appoint(room, peer, &seat->player);
        seat->peer = NULL;
        rp_room_free_seat(room, seat, false);
    }
    for (int i = 0; i < rp_seat_count(room); i++) room->seats[i].leads = false;
    room->is_quick = room->seeks = false;
}

static bool sit(rp_room *room, rp_peer *peer, rp_error *error) {
    if (room->plan) return rp_fail(error, "this room's organiser cannot play in it");
    if (!rp_room_free_seats(room)) return rp_fail(error, "the room is full");
    if (!rp_player_validate(&room->organiser.player, room->game, error)) return false;
    *rp_room_first_free_seat(room) =
        (rp_seat){.peer = peer, .player = room->organiser.player, .leads = true};
    room->organiser = (rp_seat){0};
    rp_room_note_seats_of(room, peer);
    room->phase = RP_ROOM_GATHERING;
    return true;
}

bool rp_organiser_set_seated(rp_room *room, rp_peer *leader, bool seated, rp_error *error) {
    if (seated) return !room->organiser.peer || sit(room, leader, error);
    stand(room, leader);
    return true;
}
