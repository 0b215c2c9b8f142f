// A player's or spectator's side of online play, with no window: connect, join, submit input,
// advance, read the state. Use a client from one thread at a time.
//
//     while (running) {
//         rp_time now = rp_now();
//         rp_client_receive(client, now);
//         while (rp_client_tick_due(client, now)) rp_client_advance(client, &input);
//         rp_client_send(client, now);
//         if (rp_client_match(client)) draw(rp_client_match(client)->state);
//     }
#pragma once

#include "core/timeline.h"
#include "core/waiting.h"
#include "net/account.h"
#include "net/room.h"
#include "sys/clock.h"
#include "sys/library.h"

typedef struct rp_client rp_client;

typedef struct rp_client_config {
    const char *server;        ///< HOST or HOST:PORT.
    const rp_library *library; ///< Must outlast the client.
    bool accept_new_key;       ///< Trust the server although its key is not the remembered one.
    bool smooth;               ///< Keep what rp_client_view() needs to smooth motion.
    uint64_t spare[8];
} rp_client_config;

/// Loads or makes the player's key and begins to connect. Looking up the host does not block.
/// Requests made before the connection is up are sent when it is. Returns NULL on failure.
rp_client *rp_client_open(const rp_client_config *config, rp_error *error);

/// Plays as the player whom a studio's ticket (a JWT) names, whatever name a join gives. Call it
/// straight after opening: it is copied, and sent whenever the client connects. NULL is none.
void rp_client_set_ticket(rp_client *client, const char *ticket);

/// Gives up any seat, which can take a round trip.
void rp_client_close(rp_client *client);

/// A name made from the player's key, such as "player-3f9a2c", which nobody else is likely to own.
bool rp_default_name(char name[RP_NAME_SIZE], rp_error *error);

// The loop.

/// Takes in what has arrived, and rolls back if it must. Never blocks.
void rp_client_receive(rp_client *client, rp_time now);
/// Whether it is time to play another tick. A spectator's never is: it seeks in its timeline.
bool rp_client_tick_due(rp_client *client, rp_time now);
/// Plays one tick, given an input for each of this client's seats.
void rp_client_advance(rp_client *client, const rp_input *inputs);
void rp_client_send(rp_client *client, rp_time now);
/// For while the player cannot see the match. No tick is due, and the match treats them as it does
/// in an outage, but their seat is kept for as long as the loop goes on.
void rp_client_set_away(rp_client *client, bool away);
/// Sleeps until a datagram arrives or a tick is due, but no longer than `timeout`.
void rp_client_wait(rp_client *client, rp_time timeout);

// Where things stand.

typedef enum rp_client_phase {
    RP_CLIENT_CONNECTING,
    RP_CLIENT_IDLE,    ///< Connected, and in no room.
    RP_CLIENT_ASKING,  ///< Waiting for the answer to a join or a watch.
    RP_CLIENT_IN_ROOM, ///< Before a match.
    RP_CLIENT_PLAYING,
    RP_CLIENT_FINISHED, ///< The match is over and saved, and its whole replay is here.
    RP_CLIENT_WATCHING,
    RP_CLIENT_RECONNECTING, ///< To a match being played or watched. It goes on by itself.
    RP_CLIENT_FAILED,       ///< For good: close it.
} rp_client_phase;

rp_client_phase rp_client_phase_of(const rp_client *client);

/// Why it failed, or why it is idle after asking (a refusal, a kick); otherwise NULL.
/// The next request clears it.
const char *rp_client_problem(const rp_client *client);

/// Whether it failed because the server's key changed. `accept_new_key` gets past that.
bool rp_client_key_changed(const rp_client *client);

/// The address of the server's pages and HTTP API, once connected. It is empty if the server has no
/// public URL, and they are then at its own host and port.
const char *rp_client_site(const rp_client *client);

typedef struct rp_client_stats {
    rp_time round_trip;
    rp_time best_round_trip; ///< On this link. It settles sooner, so compare hosts by it.
    float loss;              ///< The recent share of the server's datagrams that did not come.
    int rollback_ticks;      ///< The depth of the latest rollback.
    int lead_ticks;          ///< How far the prediction is past what is confirmed.
    bool stalled;            ///< It has predicted as far as it may, and waits for the server.
    int64_t rollbacks, presses_sent, presses_late, desyncs, reconnects;
    uint64_t spare[8];
} rp_client_stats;

rp_client_stats rp_client_stats_of(const rp_client *client);

// Rooms.

void rp_client_list_rooms(rp_client *client);
/// The latest list of rooms, those that play among them. `*count` is -1 until one has come.
const rp_room_summary *rp_client_rooms(const rp_client *client, int *count);
/// How many people were connected, as of that list, not counting those in private rooms.
int rp_client_online_count(const rp_client *client);
/// The other hosts of the server's cluster, as of that list. To ping one, open a client on it.
const rp_server_name *rp_client_other_servers(const rp_client *client, int *count);

/// Names and the code may be as typed. The client keeps its place in the room through matches,
/// outages and restarts of the server, for as long as it is served.
void rp_client_join(rp_client *client, const rp_join *join);
/// NULL when in no room.
const rp_room_view *rp_client_room(const rp_client *client);
/// What is left of the room's countdown.
rp_time rp_client_countdown(const rp_client *client, rp_time now);

/// After a match, either value takes the phase back to RP_CLIENT_IN_ROOM, and ready asks for a
/// rematch.
void rp_client_set_ready(rp_client *client, bool ready);
/// Before a match, for one of this client's seats.
void rp_client_set_seat_options(rp_client *client, int seat, const int32_t *options);
/// For the room's leader.
void rp_client_start_early(rp_client *client);
void rp_client_kick(rp_client *client, int seat);
/// Between matches. Gives up this client's seats and goes on leading, or takes a free one.
void rp_client_set_seated(rp_client *client, bool seated);
/// Has the room's `caster` secret drawn anew, which cuts off whoever watches with the old one.
void rp_client_replace_caster(rp_client *client);
/// Between matches. Bots take free seats, as many of `count` as fit.
void rp_client_add_bots(rp_client *client, int count);
/// Between matches, for the same game. Nobody is ready afterwards.
void rp_client_configure_room(rp_client *client, const rp_room_settings *settings);

/// Leaves the room or stops watching.
void rp_client_leave(rp_client *client);

// Chat.

/// For players with no keyboard to choose from. It ends with NULL.
extern const char *const rp_quick_phrases[];

/// To the room's members. What does not fit in a line is left out.
void rp_client_say(rp_client *client, const char *text);
/// The latest lines, oldest first. `*total` counts all that have come, to tell when there are new
/// ones. Going to another room forgets them.
const rp_chat_line *rp_client_chat(const rp_client *client, int *count, int64_t *total);
/// Hides a player's lines, past and future, for as long as this client lasts.
void rp_client_mute(rp_client *client, const char *name, bool muted);
bool rp_client_has_muted(const rp_client *client, const char *name);

// The player's account. This can be asked in any phase, and disturbs nothing else.

/// Replaces any earlier question. `name` and `argument` may be as typed, or NULL.
void rp_client_ask_account(rp_client *client, rp_account_action action, const char *name,
                           const char *argument);
/// NULL until the answer has come.
const rp_account_answer *rp_client_account_answer(const rp_client *client);

// Playing. These give NULL or nothing until a match has begun, and stay good once it is finished.

/// The predicted match; once it is finished, its true end. Valid until the client is next used.
const rp_match *rp_client_match(const rp_client *client);
/// The setup, with the match's id.
const rp_header *rp_client_header(const rp_client *client);
/// This client's seats, in the order of its join.
const int *rp_client_seats(const rp_client *client, int *count);

/// For drawing rp_client_match(). It follows the client's seat, or all if it has several. The
/// caller sets its size. It points into the client, as the match does.
rp_view rp_client_view(const rp_client *client, rp_time now, const char *names[RP_MAX_SEATS]);

/// The confirmed replay so far. It only grows while `*generation` stays the same; after a
/// reconnection it may be empty for a while, and then begins again under a new generation.
rp_bytes rp_client_replay(const rp_client *client, int *generation);

// Watching.

/// Any match that the server has, live or not.
void rp_client_watch(rp_client *client, const char *match_id);
/// The watched match, from its start, growing as it is played; NULL until its header has come.
/// The caller seeks in it, and the client owns it.
rp_timeline *rp_client_timeline(rp_client *client);
/// For rp_waiting_notice_of(). Its time is that of rp_client_receive(), in seconds.
rp_waiting rp_client_waiting(const rp_client *client);
