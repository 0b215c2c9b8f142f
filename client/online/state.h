// The inside of a client, for the files of this folder and for tests that give it a network.
#pragma once

#include "online/online_match.h"

/// What the client is asking the server for, or has been granted.
typedef enum rp_client_request {
    RP_CLIENT_REQUEST_NONE,
    RP_CLIENT_REQUEST_JOIN,
    RP_CLIENT_REQUEST_WATCH,
    RP_CLIENT_REQUEST_COLLECT, ///< Fetching the end of a match that finished while the link was
                               ///< down.
} rp_client_request;

struct rp_client {
    rp_client_config config;
    rp_connection connection;
    rp_client_stats stats;
    rp_error problem;
    bool failed, has_connected, away;
    rp_time now;

    rp_client_request request;
    uint32_t request_number;
    bool answered;
    bool redirected; ///< The connection that is being made is to where the last one sent us.

    bool wants_rooms;
    rp_buffer rooms;
    int room_count, online_count;
    rp_buffer servers, coming_servers; ///< Of rp_server_name. The second are for the next list.

    rp_join join;
    rp_room_view room;
    bool in_room, wants_rematch; ///< It counts as in its room while it is getting back there.
    rp_time countdown_ends_at;

    rp_online_match *match;
    rp_online_match *stale_match; ///< Shown until the one that replaces it has its snapshot.
    bool seated;                  ///< `match` is this connection's.
    int generation;

    rp_buffer chat;  ///< Of rp_chat_line.
    rp_buffer muted; ///< Of names, each RP_NAME_SIZE long.
    int64_t chat_total;

    enum {
        RP_ACCOUNT_NOT_ASKED,
        RP_ACCOUNT_UNSENT,
        RP_ACCOUNT_SENT,
        RP_ACCOUNT_ANSWERED
    } account_stage;
    uint32_t account_number;
    rp_account_request account_request;
    rp_account_answer account_answer;

    char watched_id[RP_MATCH_ID_SIZE];
    rp_buffer watched; ///< Until there is a timeline.
    rp_timeline *timeline;
    bool joined_ready; ///< What the last join said.
    rp_waiting waiting;
};

/// Takes over `network`. `config->server` is HOST:PORT.
rp_client *rp_client_create(const rp_client_config *config, rp_network *network,
                            const rp_identity *identity, rp_trust_check *check_trust);
/// Frees it without a word to the server, as if the program had been killed.
void rp_client_destroy(rp_client *client);

/// Also true while a lost link is replaced, since play goes on as far as the prediction may.
bool rp_client_has_match(const rp_client *client);

// chat.c
void rp_client_take_chat(rp_client *client, const rp_chat_line *line);
/// Copies typed text, without the control characters that a message cannot carry.
void rp_copy_typed(char *text, size_t capacity, const char *typed);

// account.c
void rp_client_account_came_up(rp_client *client);
void rp_client_account_went_down(rp_client *client);
void rp_client_account_take(rp_client *client, const rp_message *answer);

// request.c
/// Opens the connection if it is down and has not failed.
void rp_client_connect(rp_client *client);
void rp_client_request_forget(rp_client *client);
/// Drops the old request, and asks for the new one now or once the connection is up.
void rp_client_request_begin(rp_client *client, rp_client_request request);
/// Gives the request up, leaving the reason in `problem`.
void rp_client_request_fail(rp_client *client);
void rp_client_request_came_up(rp_client *client);
void rp_client_request_went_down(rp_client *client);
/// Fails if the server has sent something impossible.
bool rp_client_request_take(rp_client *client, const rp_message *message, rp_error *error);
