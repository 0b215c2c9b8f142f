// What the files of this folder share.
//
//   host.c       the loop
//   peer.c       a connection: its handshake, its limits and its end
//   lobby.c      finding or making a room, and taking a seat
//   room.c       a room between matches
//   bout.c       a room's match: the tick, and its recording
//   uplink.c     what a player sends during a match
//   downlink.c   what a player is sent
//   spectator.c  watching
//   prefetch.c   keeping the cache ahead of the loop
#pragma once

#include "core/recording.h"
#include "core/rollback.h"
#include "host/host.h"
#include "net/post.h"

#define RP_SEAT_HOLD (60 * RP_SECOND)
/// Players get a match this long before its first tick, to get into step.
#define RP_RUN_UP (500 * RP_MILLISECOND)

enum {
    RP_MAX_ROOMS = 4096,
    RP_MAX_SPECTATORS = 2000,  ///< The rest of a host's links are kept for players.
    RP_BULK_WINDOW = 64 << 10, ///< Reliable bytes on their way to one peer.
};

typedef struct rp_room rp_room;

/// A connection's part in the match that its room is playing.
typedef struct rp_seating {
    bool active;
    uint8_t number;
    rp_flow flow;

    rp_buffer undecoded;
    uint32_t last_change_tick;
    int last_change_order; ///< Within a tick, changes come by seat and then by control.

    bool owes_echo;
    uint16_t stamp;
    int32_t stamp_tick;
    rp_time stamped_at;

    bool has_news;
    rp_time sent_at;
    rp_time budget_spent_until;

    rp_buffer snapshot;
    size_t snapshot_sent;
    size_t history_sent, history_size;
    uint32_t desynced_at;
    bool repairing;
} rp_seating;

typedef struct rp_watch {
    char id[RP_MATCH_ID_SIZE]; ///< Empty when not watching.
    rp_feed_reader *reader;    ///< Of a live match.
    rp_buffer fetched;         ///< An ended one.
    bool answered;
    size_t offset;
    uint32_t tick;
} rp_watch;

typedef enum rp_peer_stage { RP_AWAITING_HELLO, RP_AWAITING_LOGIN, RP_LOGGED_IN } rp_peer_stage;

typedef struct rp_peer {
    int link;
    bool link_closed;
    uint32_t address;
    rp_peer_stage stage;
    rp_buffer greeting; ///< Put aside until the host has time for its arithmetic.
    rp_secure secure;
    uint8_t key[RP_KEY_SIZE];
    uint64_t instance;

    rp_time opened_at, heard_at;
    rp_time busy_at;      ///< When it last sent a message, played or watched.
    rp_time probed_until; ///< Another connection wants this one's seat, unless it speaks by then.
    rp_time rate_spent_until[RP_CHANNEL_COUNT];

    uint32_t request;
    bool was_sent_on;
    uint64_t ticket;     ///< Of what the archive was asked for this request, or 0.
    rp_buffer join;      ///< The encoded join that is not yet answered.
    rp_time join_due_at; ///< When to try it again, or 0.
    rp_room *room;
    rp_seating seating;
    rp_watch watch;
} rp_peer;

/// A datagram that is put aside, to be taken together with those that follow it.
typedef struct rp_arrival {
    int link;
    size_t offset, size; ///< In the host's `arrived`.
} rp_arrival;

typedef struct rp_seat {
    rp_player player;
    rp_peer *peer;
    uint64_t instance;
    bool ready;
    rp_time held_until; ///< For a player who lost their link.
    rp_buffer waiting;  ///< Of rp_change.
} rp_seat;

/// A match on the server.
typedef struct rp_bout {
    rp_recording recording;
    char id[RP_MATCH_ID_SIZE];
    uint32_t tick_rate;
    size_t header_size;

    /// Matches of one tick rate keep one beat, so that one flush serves them all.
    int64_t beat_of_tick_zero;
    int64_t next_tick; ///< By the clock. Below the match's own while players get into step.
    bool paused;       ///< Taken up after a restart, and waiting for its players.
    rp_time wakes_at;

    size_t archived_size;
    uint32_t archived_tick, reported_tick;
    bool roster_changed;
    uint64_t ticket;  ///< Of the last append, once it has ended.
    rp_time saved_at; ///< When that was answered, or 0.

    uint32_t hashes[RP_HASH_HISTORY];
} rp_bout;

struct rp_room {
    const rp_game *game;
    rp_room_settings settings;
    char code[RP_ROOM_CODE_SIZE];
    bool resumed; ///< After a restart, and so under a new code.
    rp_room_phase phase;
    rp_time starts_at;
    int quorum; ///< How many ready players start a match by themselves.
    rp_seat *seats;
    rp_buffer members; ///< Of rp_peer *, the leader first.
    rp_buffer kicked;  ///< Keys.
    bool changed;
    rp_time announced_at;
    rp_bout *bout; ///< While it plays.
};

struct rp_host {
    rp_host_config config;
    rp_directory *directory;
    int port;
    rp_identity identity;
    rp_post post;
    rp_queue *replies;
    rp_time now;      ///< As this round began.
    bool real_time;   ///< So the lateness of each tick can be read from the clock.
    rp_error refusal; ///< Why no match may start, or empty.
    rp_host_metrics metrics;

    rp_peer *peers[RP_MAX_LINKS];
    int link_limit;     ///< One past the highest link in use.
    rp_buffer greeters; ///< Of int: links with a greeting put aside, oldest first.
    rp_buffer rooms;    ///< Of rp_room *.
    rp_buffer arrivals; ///< Of rp_arrival.
    rp_buffer arrived;  ///< Their bytes.
    uint64_t last_ticket;
    unsigned round;
    size_t spectator_budget;
};

/// The latest of the beats that fall `rate` times a second.
static inline int64_t rp_beat_at(rp_time time, uint32_t rate) {
    return time * rate / RP_SECOND;
}

static inline rp_time rp_time_of_beat(int64_t beat, uint32_t rate) {
    return (beat * RP_SECOND + rate - 1) / rate;
}

static inline int rp_room_count(const rp_host *host) {
    return RP_LENGTH(rp_room *, &host->rooms);
}

static inline rp_room *rp_room_at(const rp_host *host, int index) {
    return RP_ITEMS(rp_room *, &host->rooms)[index];
}

static inline int rp_member_count(const rp_room *room) {
    return RP_LENGTH(rp_peer *, &room->members);
}

static inline rp_peer *rp_member_at(const rp_room *room, int index) {
    return RP_ITEMS(rp_peer *, &room->members)[index];
}

/// A match that was started early has fewer seats than its room.
static inline int rp_seat_count(const rp_room *room) {
    return room->bout ? room->bout->recording.match.layout.seat_count
                      : room->settings.rules.seat_count;
}

// host.c
/// A request for the archive, to fill in and pass to rp_host_ask().
rp_request *rp_host_request(rp_host *host, rp_request_kind kind, const char *match_id);
/// Returns its ticket.
uint64_t rp_host_ask(rp_host *host, rp_request *request);

// peer.c
void rp_peer_open(rp_host *host, int link, uint32_t address);
void rp_peer_receive(rp_host *host, rp_peer *peer, rp_channel channel, rp_bytes packet);
void rp_peer_greet(rp_host *host, rp_peer *peer);
/// Timeouts, and whatever else can wait a tenth of a second.
void rp_peer_tend(rp_host *host, rp_peer *peer);
void rp_peer_send(rp_host *host, rp_peer *peer, rp_message *message);
void rp_peer_answer(rp_host *host, rp_peer *peer, rp_verdict verdict, const char *reason);
/// Answers by sending the peer on, and returns true, unless `place` is nowhere or this host.
bool rp_peer_send_on(rp_host *host, rp_peer *peer, rp_place place);
bool rp_peer_has_room_for_bulk(const rp_host *host, const rp_peer *peer);
/// Frees the peer. With a reason it is told why and gives up its seats; without, they are held.
void rp_peer_drop(rp_host *host, rp_peer *peer, const char *reason);

// lobby.c
void rp_lobby_list(rp_host *host, rp_peer *peer);
/// Brings the directory up to date with a room.
void rp_lobby_publish(rp_host *host, const rp_room *room);
void rp_lobby_ask(rp_host *host, rp_peer *peer, rp_message *join);
/// Carries out the peer's join, once its names are its own.
void rp_lobby_place(rp_host *host, rp_peer *peer);

// room.c
rp_room *rp_room_create(rp_host *host, const rp_game *game, const rp_room_settings *settings);
void rp_room_destroy(rp_host *host, rp_room *room);
/// Returns false once the room has no further use.
bool rp_room_update(rp_host *host, rp_room *room);
int rp_room_player_count(const rp_room *room);
/// How many newcomers could sit down now.
int rp_room_free_seats(const rp_room *room);
bool rp_room_has_kicked(const rp_room *room, const rp_peer *peer);
/// Makes a peer that has been given seats a member.
void rp_room_admit(rp_host *host, rp_room *room, rp_peer *peer);
void rp_room_remove(rp_host *host, rp_peer *peer, bool hold_seats);
/// Ready, choose, start or kick. What the peer may not do now is ignored.
void rp_room_command(rp_host *host, rp_peer *peer, const rp_message *message);

// bout.c
void rp_bout_begin(rp_host *host, rp_room *room);
/// Returns false once the match is saved and every player has been told.
bool rp_bout_update(rp_host *host, rp_room *room);
void rp_bout_free(rp_bout *bout);
/// False for NULL.
bool rp_bout_is_live(const rp_bout *bout);
/// Records a member's arrival in mid-match, and sends them the match.
void rp_bout_enter(rp_host *host, rp_room *room, rp_peer *peer);
void rp_bout_vacate(rp_room *room, int seat);
/// The first tick that a change could land on if it arrived now.
int32_t rp_bout_clock(const rp_host *host, const rp_bout *bout);
rp_time rp_bout_next_beat(const rp_bout *bout);
void rp_bout_archive(rp_host *host, rp_bout *bout);

// uplink.c; each fails with the reason to drop the peer.
bool rp_uplink_take(rp_host *host, rp_peer *peer, const rp_datagram *input, rp_error *error);
bool rp_uplink_apply(rp_host *host, rp_room *room, int seat, rp_error *error);
void rp_uplink_desync(rp_host *host, rp_peer *peer, const rp_message *message);

// downlink.c
void rp_downlink_open(rp_host *host, rp_peer *peer);
void rp_downlink_repair(rp_host *host, rp_peer *peer);
void rp_downlink_update(rp_host *host, rp_peer *peer);
void rp_downlink_close(rp_peer *peer);

// spectator.c
void rp_spectator_ask(rp_host *host, rp_peer *peer, const rp_message *watch);
void rp_spectator_fetched(rp_host *host, rp_peer *peer, rp_reply *reply);
void rp_spectator_update(rp_host *host, rp_peer *peer);
void rp_spectator_leave(rp_host *host, rp_peer *peer);

// prefetch.c
/// For the rooms that follow the one at `index`.
void rp_prefetch_rooms_after(const rp_host *host, int index);
/// For the rooms of those who sent the arrivals.
void rp_prefetch_senders(const rp_host *host);
