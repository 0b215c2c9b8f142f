#include "core/descriptor.h"
#include "host/state.h"

#include <string.h>

static const rp_time countdown = 3 * RP_SECOND;
static const rp_time announcement_interval = 50 * RP_MILLISECOND;

enum { MAX_KICKED = 256 }; ///< Past that, a room forgets the earliest.

rp_room *rp_room_create(rp_host *host, const rp_game *game, const rp_room_settings *settings) {
    rp_room *room = RP_NEW(rp_room);
    room->game = game;
    room->settings = *settings;
    room->settings.invite_only |= settings->is_private;
    if (!settings->seed_chosen) room->settings.rules.seed = 0;
    room->quorum = settings->rules.seat_count;
    room->seats = rp_allocate(settings->rules.seat_count, sizeof *room->seats);
    rp_random_code(room->code, RP_ROOM_CODE_LENGTH);
    rp_buffer_append(&host->rooms, &room, sizeof room);
    return room;
}

static void clear_seat(rp_seat *seat) {
    rp_buffer_free(&seat->waiting);
    *seat = (rp_seat){0};
}

static void release(rp_peer *member) {
    rp_downlink_close(member);
    member->room = NULL;
    if (member->link == RP_NO_LINK) free(member);
}

void rp_room_destroy(rp_host *host, rp_room *room) {
    rp_directory_remove(host->directory, room->code);
    for (int i = 0; i < rp_member_count(room); i++) {
        release(rp_member_at(room, i));
    }
    for (int seat = 0; seat < rp_seat_count(room); seat++) clear_seat(&room->seats[seat]);
    rp_hosted_match_free(room->hosted);
    rp_buffer_free(&room->members);
    rp_buffer_free(&room->kicked);
    free(room->seats);
    free(room);
}

int rp_room_player_count(const rp_room *room) {
    int count = 0;
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        count += room->seats[seat].player.name[0] != '\0';
    }
    return count;
}

int rp_room_free_seats(const rp_room *room) {
    bool open = !room->hosted || (room->game->drop_in && rp_hosted_match_is_live(room->hosted) &&
                                  !room->hosted->paused && rp_member_count(room));
    return open ? rp_seat_count(room) - rp_room_player_count(room) : 0;
}

bool rp_room_has_kicked(const rp_room *room, const rp_peer *peer) {
    for (size_t at = 0; at < room->kicked.size; at += RP_KEY_SIZE) {
        if (memcmp(room->kicked.data + at, peer->key, RP_KEY_SIZE) == 0) return true;
    }
    return false;
}

static void announce_to(rp_host *host, const rp_room *room, rp_peer *peer) {
    rp_message message = {RP_ROOM, .room = {.settings = room->settings,
                                            .phase = room->phase,
                                            .you_lead = peer == rp_member_at(room, 0)}};
    memcpy(message.room.code, room->code, sizeof room->code);
    if (room->phase == RP_ROOM_COUNTDOWN) {
        message.room.countdown_ms = (int)(rp_max(0, room->starts_at - host->now) / RP_MILLISECOND);
    }
    for (int i = 0; i < rp_seat_count(room); i++) {
        const rp_seat *seat = &room->seats[i];
        message.room.seats[i] = (rp_room_seat){seat->player, seat->ready, seat->peer == peer};
    }
    rp_peer_send(host, peer, &message);
}

void rp_room_admit(rp_host *host, rp_room *room, rp_peer *peer) {
    peer->room = room;
    rp_buffer_append(&room->members, &peer, sizeof peer);
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer != peer) continue;
        seat->instance = peer->instance;
        seat->held_until = 0;
        if (room->hosted) seat->ready = false;
    }
    room->changed = true;
    rp_lobby_publish(host, room); // Before the code is known to anyone.
    rp_peer_answer(host, peer, RP_GRANTED, "");
    announce_to(host, room, peer);
    if (room->hosted) rp_hosted_match_enter(host, room, peer);
}

static int index_of(const rp_room *room, const rp_peer *member) {
    int index = 0;
    while (rp_member_at(room, index) != member) index++;
    return index;
}

void rp_room_resume(rp_host *host, rp_peer *peer, rp_peer *lost) {
    rp_room *room = peer->room = lost->room;
    RP_ITEMS(rp_peer *, &room->members)[index_of(room, lost)] = peer;
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer == lost) seat->peer = peer;
    }
    peer->seating = lost->seating;
    free(lost);
    rp_flow_rewind(&peer->seating.flow);
    peer->seating.has_news = true;
    peer->seating.repairing = peer->seating.owes_echo = false;
    rp_peer_answer(host, peer, RP_RESUMED, "");
    announce_to(host, room, peer);
}

void rp_room_remove(rp_host *host, rp_peer *peer, bool hold_seats) {
    rp_room *room = peer->room;
    if (!room) return;
    for (int i = 0; i < rp_seat_count(room); i++) {
        rp_seat *seat = &room->seats[i];
        if (seat->peer != peer) continue;
        if (room->hosted) {
            seat->peer = NULL;
            seat->held_until = hold_seats ? host->now + RP_SEAT_HOLD : 0;
            rp_hosted_match_vacate(room, i);
        } else {
            clear_seat(seat);
        }
    }
    rp_buffer_remove(&room->members, index_of(room, peer) * sizeof peer, sizeof peer);
    release(peer);
    room->changed = true;
    if (room->phase == RP_ROOM_COUNTDOWN) room->phase = RP_ROOM_GATHERING;
}

static bool has_enough_players(const rp_room *room) {
    int mode = RP_FIND_NAME(room->game->modes, room->settings.rules.mode);
    return rp_room_player_count(room) >= rp_mode_seats(room->game, mode).min;
}

static void count_down(const rp_host *host, rp_room *room) {
    if (room->phase != RP_ROOM_GATHERING || !has_enough_players(room)) return;
    bool has_person = false;
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        has_person |= seat->peer && !seat->player.bot;
    }
    room->phase = RP_ROOM_COUNTDOWN;
    room->starts_at = host->now + (has_person ? countdown : 0);
    room->changed = true;
}

static void set_ready(rp_room *room, const rp_peer *peer, bool ready) {
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer == peer) seat->ready = ready;
    }
    if (!ready && room->phase == RP_ROOM_COUNTDOWN) room->phase = RP_ROOM_GATHERING;
}

static void choose(const rp_room *room, rp_seat *seat, const int32_t *options) {
    rp_player chosen = seat->player;
    memcpy(chosen.options, options, sizeof chosen.options);
    if (rp_player_validate(&chosen, room->game, &(rp_error){""})) seat->player = chosen;
}

static void dismiss(rp_host *host, rp_peer *peer, const char *reason) {
    rp_message dismissed = {RP_DISMISSED};
    rp_copy_text(dismissed.notice.text, sizeof dismissed.notice.text, reason);
    rp_peer_send(host, peer, &dismissed);
    rp_room_remove(host, peer, false);
}

static void kick(rp_host *host, rp_room *room, rp_peer *peer) {
    if (room->kicked.size == MAX_KICKED * RP_KEY_SIZE)
        rp_buffer_remove(&room->kicked, 0, RP_KEY_SIZE);
    rp_buffer_append(&room->kicked, peer->key, RP_KEY_SIZE);
    dismiss(host, peer, "the room's leader removed you");
}

void rp_room_command(rp_host *host, rp_peer *peer, const rp_message *message) {
    rp_room *room = peer->room;
    if (!room) return;
    room->changed = true;
    bool leads = peer == rp_member_at(room, 0);
    if (message->type == RP_READY) set_ready(room, peer, message->ready);
    if (message->type == RP_START && leads) count_down(host, room);
    if (message->type != RP_CHOOSE && message->type != RP_KICK) return;
    if (message->seat.seat >= rp_seat_count(room)) return;

    rp_seat *seat = &room->seats[message->seat.seat];
    if (message->type == RP_CHOOSE) {
        if (seat->peer == peer && !rp_hosted_match_is_live(room->hosted)) {
            choose(room, seat, message->seat.options);
        }
    } else if (leads && seat->peer && seat->peer != peer &&
               (!room->hosted || room->game->drop_in)) {
        // In mid-match only where strangers can drop in: elsewhere it would be a way to win.
        kick(host, room, seat->peer);
    }
}

static bool all_are_ready(const rp_room *room) {
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer && !seat->ready) return false;
    }
    return rp_room_player_count(room) >= room->quorum;
}

static bool start_match(rp_host *host, rp_room *room, rp_error *error) {
    const rp_address address = rp_member_at(room, 0)->address;
    if (!room->has_quota && !rp_quota_take_match(host, address, &room->settings, error))
        return false;
    room->has_quota = false;
    int taken = 0;
    for (int i = 0; i < rp_seat_count(room); i++) {
        rp_seat seat = room->seats[i];
        room->seats[i] = (rp_seat){0};
        seat.ready = false;
        if (seat.peer) room->seats[taken++] = seat;
    }
    if (!rp_hosted_match_begin(host, room)) {
        return rp_fail(error, "%s failed on the server as the match began", room->game->name);
    }
    room->phase = RP_ROOM_PLAYING;
    room->changed = true;
    rp_lobby_publish(host, room); // Before the id is known to anyone.
    return true;
}

static void reopen(rp_room *room) {
    // A rematch is between those who stay, but nobody is left to play it alone.
    room->quorum = (int)rp_min(2, rp_room_player_count(room));
    for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        rp_buffer_free(&seat->waiting);
        if (!seat->peer) clear_seat(seat);
    }
    rp_hosted_match_free(room->hosted);
    room->hosted = NULL;
    room->phase = RP_ROOM_GATHERING;
    room->changed = true;
}

bool rp_room_update(rp_host *host, rp_room *room) {
    if (room->hosted && !rp_hosted_match_update(host, room)) reopen(room);
    if (!room->hosted && !rp_member_count(room)) return false;
    if (room->changed && room->phase == RP_ROOM_GATHERING && all_are_ready(room)) {
        count_down(host, room);
    }
    if (room->phase == RP_ROOM_COUNTDOWN && host->now + RP_START_DELAY >= room->starts_at &&
        !host->refusal.message[0]) {
        rp_error error;
        if (!start_match(host, room, &error)) {
            while (rp_member_count(room)) dismiss(host, rp_member_at(room, 0), error.message);
        }
    }
    if (room->changed && host->now - room->announced_at >= announcement_interval) {
        for (int i = 0; i < rp_member_count(room); i++) {
            announce_to(host, room, rp_member_at(room, i));
        }
        rp_lobby_publish(host, room);
        room->changed = false;
        room->announced_at = host->now;
    }
    return true;
}
