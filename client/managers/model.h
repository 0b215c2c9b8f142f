// The components of the model: the manager that runs a match in a timed loop on its own thread, so
// that nothing the window does can make it late. What they borrow is theirs alone until the bus
// is closed.
#pragma once

#include "managers/frame.h"
#include "ui/bindings.h"

/// One of the people at this machine has moved a control.
typedef struct rp_control_event {
    int person, control;
    int32_t value;
} rp_control_event;

// Offline play. Observes CONTROL and PAUSE; emits FRAME, LOG and FAILED.

typedef enum rp_beginning {
    RP_BEGIN_AFRESH,
    RP_BEGIN_CONTINUED,  ///< From where `replay` was left.
    RP_BEGIN_TAKEN_OVER, ///< From a tick of `original`.
    RP_BEGIN_RERUN,      ///< By playing the inputs of `replay` on rules that may have changed.
} rp_beginning;

typedef struct rp_offline_config {
    const rp_game *game;
    rp_beginning beginning;
    bool paused;
    const rp_header *header; ///< For a fresh match. Seats that are not bots are the people's.
    rp_buffer *replay;       ///< Borrowed. At the end it is the match so far, closed.
    rp_bytes ghost;          ///< Borrowed: a replay whose best player runs alongside, or empty.
    rp_timeline *original;   ///< Borrowed.
    rp_takeover takeover;
} rp_offline_config;

void rp_add_offline_match(rp_manager *model, rp_offline_config config);

// The session with a server. Add it before the other online components, which use it.
// Emits ONLINE_STATUS, CHAT, FAILED, and a NOTICE for what the server or its operator says.

/// A studio's word for who the player is. It is shown to no other server than its own.
typedef struct rp_ticket {
    const char *text; ///< NULL if there is none.
    char server[RP_SERVER_NAME_SIZE];
} rp_ticket;

/// rp_client_open(), with the ticket if it is for that server.
rp_client *rp_open_with_ticket(const rp_client_config *config, const rp_ticket *ticket,
                               rp_error *error);

/// It outlives a screen, so that a room, its match and its rematch share one connection.
typedef struct rp_online_session {
    const char *server;
    const rp_library *library;
    bool accept_new_key;
    rp_ticket ticket;
    bool in_use;       ///< From rp_add_online_session() until it is closed.
    rp_client *client; ///< NULL until the model has opened it.
    int64_t chat_seen; ///< How many of the client's lines have been dealt with.
    FILE *seat_lock;   ///< See held_seat.h.
} rp_online_session;

typedef struct rp_online_status {
    rp_client_phase phase;
    bool in_room;
    rp_room_view room;
    rp_text site;    ///< Where the room's pages are.
    bool has_played; ///< In this room, so that being ready asks for a rematch.
    bool muted[RP_MAX_SEATS];
    int countdown_seconds;
    int online_count; ///< As of the last list of rooms.
} rp_online_status;

void rp_add_online_session(rp_manager *model, rp_online_session *session);
/// For a screen that is about something else, but keeps a place in a room if there is one. Chat
/// comes as notices, and a failure waits for a screen that needs the server.
void rp_add_background_session(rp_manager *model, rp_online_session *session);
void rp_online_session_close(rp_online_session *session);

/// Emits ROOMS and SERVERS, again and again.
void rp_add_room_list(rp_manager *model, rp_online_session *session);

// The hosts of a cluster, the session's first. Observes SERVERS; emits PINGS.

enum { RP_MAX_HOSTS = RP_MAX_LISTED_SERVERS + 1 };

typedef struct rp_host_ping {
    rp_server_name server;
    rp_time round_trip; ///< 0 while it is not connected.
    bool failed;
} rp_host_ping;

/// Give it a thread of its own, since looking up a host can block.
void rp_add_pinger(rp_manager *manager, const rp_online_session *session);

// A seat in a room. Observes ROOM_COMMAND.

typedef enum rp_room_command_kind {
    RP_COMMAND_READY,
    RP_COMMAND_OPTIONS,
    RP_COMMAND_START,
    RP_COMMAND_KICK,
    RP_COMMAND_ADD_BOTS,
    RP_COMMAND_CONFIGURE,
    RP_COMMAND_SIT,
    RP_COMMAND_STAND,
    RP_COMMAND_REPLACE_CASTER,
    RP_COMMAND_SAY,
    RP_COMMAND_MUTE, ///< Or unmute. `text` is the player's name.
} rp_room_command_kind;

typedef struct rp_room_command {
    rp_room_command_kind kind;
    bool ready;
    int seat, bot_count;
    int32_t options[RP_MAX_SEAT_OPTIONS];
    rp_room_settings settings;
    rp_text text;
} rp_room_command;

/// Joins, or after a match asks for a rematch if the join is `ready`.
void rp_add_room_member(rp_manager *model, rp_online_session *session, const rp_join *join);

typedef struct rp_account_exchange {
    rp_account_request request;
    rp_account_answer answer;
} rp_account_exchange;

/// Observes ACCOUNT_REQUEST, and emits the ACCOUNT_ANSWER to the latest.
void rp_add_account(rp_manager *model, rp_online_session *session);

/// Online play. Observes CONTROL; emits FRAME and LOG. Leaves the match so far in `replay`.
void rp_add_online_match(rp_manager *model, rp_online_session *session, rp_buffer *replay);

// Playback of a recording or a live match. Observes VIEWER_COMMAND; emits FRAME, MARKS, NOTICE and
// FAILED.

typedef enum rp_viewer_command_kind {
    RP_VIEWER_PLAY_OR_PAUSE,
    RP_VIEWER_SPEED,  ///< Doubles or halves it.
    RP_VIEWER_STEP,   ///< One tick, and pauses.
    RP_VIEWER_SKIP,   ///< Some seconds.
    RP_VIEWER_MARK,   ///< To just before the next or the last.
    RP_VIEWER_FOLLOW, ///< The next or the last player, or all.
    RP_VIEWER_SEEK,   ///< To `fraction` of the length.
    RP_VIEWER_LOOP,   ///< Repeats from `from` to `to`, unless that is empty.
    RP_VIEWER_LIVE,   ///< To the edge of a live match, or else to the end.
} rp_viewer_command_kind;

typedef struct rp_viewer_command {
    rp_viewer_command_kind kind;
    int direction; ///< 1 or -1.
    float fraction;
    uint32_t from, to;
} rp_viewer_command;

/// Where a viewer is in a match.
typedef struct rp_viewing {
    uint32_t tick;
    bool paused; ///< Otherwise it plays from the start, or live.
    int follow;
    uint32_t loop_from, loop_to; ///< Both 0 for no loop.
} rp_viewing;

typedef struct rp_playback_config {
    const rp_game *game;
    rp_bytes replay;            ///< Borrowed.
    rp_online_session *session; ///< In place of those two, with the match to watch.
    const char *match_id;       ///< Borrowed.
    rp_viewing start;
    bool backdrop; ///< Silent, and again from the start at the end.
    /// Borrowed, or NULL. A timeline there is that of `replay`, and has its keyframes already. At
    /// the end it is that of what was played, for the caller to close.
    rp_timeline **kept;
} rp_playback_config;

void rp_add_playback(rp_manager *model, rp_playback_config config);
