// What travels on the reliable channel. docs/protocol.md has the bytes and the order.
#pragma once

#include "net/account.h"
#include "net/room.h"
#include "net/secure.h"

enum {
    RP_PROTOCOL_VERSION = 2,
    RP_CHUNK_SIZE = 8 << 10,         ///< Of a snapshot or a log, in one message.
    RP_MAX_SNAPSHOT_SIZE = 17 << 20, ///< A sandboxed game's largest memory, and the seats.
    RP_MAX_REPORTED_HASHES = 128,
};

/// The values are on the wire, so a new type goes just before RP_UNKNOWN_MESSAGE.
typedef enum rp_message_type {
    // The first of each side, and the only ones that are not sealed.
    RP_HELLO,
    RP_WELCOME,

    // From a client.
    RP_LOGIN,
    RP_LIST,
    RP_JOIN,
    RP_WATCH,
    RP_LEAVE,
    RP_READY,
    RP_CHOOSE,
    RP_START,
    RP_KICK,
    RP_DESYNC,
    RP_DIFFERENCE,

    // From the server.
    RP_ADMITTED,
    RP_GOODBYE,
    RP_ANSWER,
    RP_DISMISSED,
    RP_ROOMS,
    RP_ROOM,
    RP_SEATED,
    RP_REPAIR,
    RP_SNAPSHOT,
    RP_HISTORY,
    RP_SAVED,
    RP_WATCHED,
    RP_SERVERS,

    // From a client.
    RP_RESUME, ///< A join that asks to go on where its lost link left off.
    RP_CONFIGURE,
    RP_ADD_BOTS,
    RP_SAY,
    RP_ASK_ACCOUNT,

    // From the server.
    RP_CHAT,
    RP_ACCOUNT,
    RP_ONLINE,

    // From a client.
    RP_SIT, ///< The leader gives up their seats, or takes one again.
    RP_REPLACE_CASTER,

    // From the server.
    RP_WAITING,
    RP_MOVE_ON, ///< Hang up, and ask the same of the next of the RP_SERVERS.

    /// Any type from here up is of a later release, and is read as this one and ignored.
    RP_UNKNOWN_MESSAGE,
} rp_message_type;

typedef enum rp_verdict {
    RP_GRANTED,
    RP_REFUSED,
    RP_MATCH_GONE, ///< The match to return to is no longer being played.
    RP_ELSEWHERE,  ///< Ask again at another place.
    RP_RESUMED,    ///< Both streams go on as they were, so no RP_SEATED follows.
} rp_verdict;

/// Read into a zeroed one. Its rp_bytes then point into the packet.
typedef struct rp_message {
    rp_message_type type;
    /// Numbers a join, watch or leave, and its answer. Until that comes, whatever the server sends
    /// is about the client's earlier request. Account requests are numbered apart.
    uint32_t request;
    bool redirected; ///< A join or watch that was told to come here, and is not redirected again.
    union {
        struct {
            uint32_t version; ///< If it is not ours, nothing else is read.
            uint8_t exchange[RP_KEY_SIZE];
            uint8_t key[RP_KEY_SIZE];
            uint8_t signature[RP_SIGNATURE_SIZE];
            uint64_t instance; ///< Drawn once by a client, and kept when it reconnects.
            rp_bytes ticket;   ///< Or none.
        } handshake;           ///< Hello, welcome, login.
        struct {
            rp_join wanted;
            char return_to[RP_MATCH_ID_SIZE]; ///< If set, only a seat in this match will do.
            uint64_t build; ///< Of the client's copy of a sandboxed game; otherwise 0.
        } join;
        struct {
            char id[RP_MATCH_ID_SIZE];
            uint32_t offset;
        } watch;
        char site[RP_ORIGIN_SIZE]; ///< Admitted: the server's public URL, if it has one.
        struct {
            int delay_seconds;
            uint32_t tick;
            int32_t moves_in_ms;
        } waiting; ///< As in core/waiting.h.
        bool ready;
        bool sits;
        int count;                 ///< Add bots, online.
        rp_room_settings settings; ///< Configure.
        rp_chat_line chat;         ///< Chat. Say has only its text.
        rp_account_request account_request;
        rp_account_answer account;
        struct {
            int seat;
            int32_t options[RP_MAX_SEAT_OPTIONS];
        } seat; ///< Choose, kick.
        struct {
            uint8_t seating; ///< A report can be slow, and arrive in the room's next match.
            uint32_t first_tick;
            int count;
            uint32_t hashes[RP_MAX_REPORTED_HASHES];
        } desync;
        struct {
            rp_verdict verdict;
            rp_place place; ///< If it is elsewhere.
            char text[sizeof(rp_error)];
        } notice;         ///< Difference, goodbye, answer, dismissed.
        rp_bytes rooms;   ///< Summaries, end to end.
        rp_bytes servers; ///< Texts, end to end.
        rp_room_view room;
        struct {
            uint8_t seating;
            int32_t clock; ///< The server's next tick. Before play begins, it is counting up to it.
            int seat_count;
            int seats[RP_MAX_SEATS];
            rp_bytes header;
            rp_log_cursor cursor;   ///< Where the log goes on from the snapshot.
            uint32_t snapshot_size; ///< 0 if the header is all that a client needs.
        } seated;                   ///< A repair has only the last two.
        struct {
            uint32_t tick; ///< Watched: how far the bytes so far play, or 0.
            rp_bytes bytes;
        } chunk; ///< Snapshot, history, watched.
    };
} rp_message;

void rp_wire_message(rp_wire *wire, rp_message *message);
void rp_wire_room_settings(rp_wire *wire, rp_room_settings *settings);
void rp_wire_room_summary(rp_wire *wire, rp_room_summary *summary);
