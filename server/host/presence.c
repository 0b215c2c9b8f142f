// What an outage does to a match. One that has a single player follows them in lockstep, so it
// waits and they lose nothing. One that has several keeps time, and marks a silent player away.
#include "host/state.h"

/// In all, for one match: without a limit a lone player could play in slow motion.
static const int64_t max_seconds_waited = 300;
/// RP_SEATED is reliable, so a lossy link can hold it up for several round trips.
static const rp_time first_input_grace = 2 * RP_SECOND;

static bool is_playing(const rp_peer *peer) {
    return peer->seating.active && !peer->seating.away;
}

static bool is_silent(const rp_host *host, const rp_peer *peer) {
    const rp_seating *seating = &peer->seating;
    rp_time grace = seating->has_spoken ? seating->grace : first_input_grace;
    return seating->asks_to_be_away || host->now - peer->heard_at > RP_AWAY_AFTER + grace;
}

static void mark_away(rp_host *host, rp_room *room, rp_peer *peer) {
    if (peer->link == RP_NO_LINK) {
        rp_room_remove(host, peer, true);
        return;
    }
    peer->seating.away = true;
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        if (room->seats[seat].peer == peer) rp_hosted_match_vacate(room, seat);
    }
}

static bool may_wait(const rp_host *host, const rp_hosted_match *hosted) {
    int64_t waited =
        hosted->beats_skipped + rp_hosted_match_clock(host, hosted) - hosted->next_tick;
    return waited < max_seconds_waited * hosted->tick_rate;
}

int64_t rp_presence_update(rp_host *host, rp_room *room) {
    const bool waits = may_wait(host, room->hosted);
    int playing = 0;
    for (int i = 0; i < rp_member_count(room); i++) {
        rp_peer *peer = rp_member_at(room, i);
        if (peer->seating.away && !is_silent(host, peer)) rp_hosted_match_enter(host, room, peer);
        playing += is_playing(peer);
    }
    int64_t limit = playing || !waits ? INT64_MAX : 0;
    for (int i = rp_member_count(room) - 1; i >= 0; i--) {
        rp_peer *peer = rp_member_at(room, i);
        rp_seating *seating = &peer->seating;
        if (!is_playing(peer)) continue;
        const bool lockstep = waits && playing == 1;
        seating->has_news |= lockstep != seating->lockstep;
        seating->lockstep = lockstep;
        if (peer->link == RP_NO_LINK && host->now - peer->lost_at > RP_SEAT_HOLD) {
            rp_room_remove(host, peer, false);
            limit = 0;
        } else if (lockstep) {
            limit = rp_min(limit, seating->confirmed_tick);
        } else if (is_silent(host, peer) && host->now < host->reconnect_wait_until) {
            limit = 0;
        } else if (is_silent(host, peer)) {
            mark_away(host, room, peer);
            playing--;
        }
    }
    return limit;
}
