// A quick match takes the open room whose players' rating is closest, if that is close enough.
// Otherwise it opens a room of its own, which seeks: the gap that it accepts grows as it waits, and
// once another room is within it, its players move there.
#include "host/state.h"

enum { FIRST_GAP = 200, GAP_PER_SECOND = 60 };

static const rp_time seek_interval = 500 * RP_MILLISECOND;

typedef struct seeker {
    const rp_peer *peer;
    const rp_join *wanted;
    const rp_room *room; ///< The one that they wait in, or NULL.
    bool has_rating;     ///< Otherwise any room will do.
    int64_t rating;
} seeker;

static int64_t value_of(rp_rating rating) {
    return rating.known ? rating.value : RP_FIRST_RATING;
}

static int64_t mean_rating(const rp_room *room) {
    int64_t sum = 0, count = 0;
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (!rp_seat_is_taken(seat) || seat->is_server_bot) continue;
        sum += value_of(seat->rating);
        count++;
    }
    return count ? sum / count : RP_FIRST_RATING;
}

static int64_t widest_gap(const rp_host *host, const rp_room *room) {
    return room ? FIRST_GAP + (host->now - room->waiting_since) * GAP_PER_SECOND / RP_SECOND : 0;
}

/// Of equally close ones, the oldest. `*any_suits` says whether there was one but for its rating.
static rp_room *closest_room(const rp_host *host, const seeker *self, bool *any_suits) {
    rp_room *closest = NULL;
    int64_t least_gap = INT64_MAX;
    *any_suits = false;
    bool is_past_own = false; // Of two rooms that seek, only the later moves.
    for (int i = 0; i < rp_room_count(host) && least_gap; i++) {
        rp_room *room = rp_room_at(host, i);
        is_past_own |= room == self->room;
        if (is_past_own && room->seeks) continue;
        if (room->plan || !rp_room_suits(&room->settings, rp_room_free_seats(room), self->wanted) ||
            rp_room_has_removed(room, self->peer, self->wanted)) {
            continue;
        }
        *any_suits = true;
        const int64_t gap = self->has_rating ? llabs(mean_rating(room) - self->rating) : 0;
        if (gap < least_gap &&
            gap <= rp_max(widest_gap(host, room), widest_gap(host, self->room))) {
            closest = room;
            least_gap = gap;
        }
    }
    return closest;
}

rp_room *rp_quick_match_find(const rp_host *host, const rp_peer *peer, const rp_join *wanted,
                             bool *any_suits) {
    seeker self = {peer, wanted, .has_rating = true};
    for (int i = 0; i < wanted->player_count; i++) {
        rp_rating rating = {0};
        self.has_rating &=
            !wanted->players[i].bot &&
            rp_host_look_up_rating(host, &wanted->settings.rules,
                                   rp_peer_player_id(peer, wanted->players[i].name), "", &rating);
        self.rating += value_of(rating);
    }
    self.rating /= rp_max(1, wanted->player_count);
    return closest_room(host, &self, any_suits);
}

/// Moves a member, if another room is close enough to the rating of theirs.
static void seek(rp_host *host, rp_peer *peer, int64_t rating) {
    const rp_room *room = peer->room;
    rp_join wanted = {RP_JOIN_QUICK, room->settings, room->seeks_any_size};
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer != peer) continue;
        wanted.players[wanted.player_count++] = seat->player;
        wanted.ready = seat->ready;
    }
    rp_room *found =
        closest_room(host, &(seeker){peer, &wanted, room, true, rating}, &(bool){false});
    if (!found || !wanted.player_count) return;
    rp_room_remove(host, peer, false);
    rp_lobby_seat(host, found, peer, &wanted);
}

void rp_quick_match_seek(rp_host *host, rp_room *room) {
    // They have settled for the company that they have.
    room->seeks &= room->phase == RP_ROOM_GATHERING && !room->bot_count && !room->last_match[0];
    if (!room->seeks || host->now < room->seeks_at) return;
    room->seeks_at = host->now + seek_interval;
    const int64_t rating = mean_rating(room);
    for (int i = rp_member_count(room) - 1; i >= 0; i--) seek(host, rp_member_at(room, i), rating);
}
