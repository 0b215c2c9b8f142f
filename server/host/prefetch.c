// A room's tick is short, and its memory has left the cache since the last one. These fetch it
// ahead of need, one step along its pointers at a time, so that the waits overlap with other work.
#include "host/state.h"

enum { MAX_PREFETCHED_STATE = 4 << 10 };

static void prefetch_room(const rp_room *room) {
    rp_prefetch(room, offsetof(rp_room, game));
    __builtin_prefetch(&room->settings.rules.seat_count);
}

static void prefetch_parts(const rp_room *room) {
    if (!room->hosted) return;
    rp_prefetch(room->hosted, offsetof(rp_hosted_match, hashes));
    __builtin_prefetch(room->members.data);
    for (int i = 0; i < room->settings.rules.seat_count; i++) {
        rp_prefetch(&room->seats[i], offsetof(rp_seat, player));
    }
}

static void prefetch_contents(const rp_room *room) {
    if (!room->hosted) return;
    const rp_match *match = &room->hosted->recording.match;
    const char *start = match->game->sandbox ? (const char *)match->inputs : match->state;
    rp_prefetch(start, (size_t)rp_min((const char *)match->players - start, MAX_PREFETCHED_STATE));
    __builtin_prefetch(&room->hosted->hashes[(match->tick + 1) % RP_HASH_HISTORY]);
    for (int i = 0; i < rp_member_count(room); i++) {
        rp_prefetch(rp_member_at(room, i), offsetof(rp_peer, secure.handshake));
    }
}

void rp_prefetch_rooms_after(const rp_host *host, int index) {
    if (index + 3 >= rp_room_count(host)) return;
    prefetch_room(rp_room_at(host, index + 3));
    prefetch_parts(rp_room_at(host, index + 2));
    prefetch_contents(rp_room_at(host, index + 1));
}

static void prefetch_waiting_changes(const rp_room *room) {
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->waiting.data) rp_prefetch(seat->waiting.data, 1);
    }
}

void rp_prefetch_senders(const rp_host *host) {
    static void (*const steps[])(const rp_room *) = {prefetch_room, prefetch_parts,
                                                     prefetch_waiting_changes};
    for (int step = 0; step < RP_COUNT(steps); step++) {
        const rp_room *last = NULL;
        for (int i = 0; i < RP_LENGTH(rp_arrival, &host->arrivals); i++) {
            const rp_peer *peer = host->peers[RP_ITEMS(rp_arrival, &host->arrivals)[i].link];
            if (!peer || !peer->room) continue;
            __builtin_prefetch(peer->seating.undecoded.data);
            if (peer->room != last) steps[step](peer->room);
            last = peer->room;
        }
    }
}
