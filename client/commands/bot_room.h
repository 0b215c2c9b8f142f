// The clients of one room of `reprise bots`: its players, and those who watch them.
#pragma once

#include "commands/roster.h"
#include "online/client.h"

#include <jansson.h>

/// What all the rooms of one run share.
typedef struct rp_bot_run {
    const rp_roster *roster;
    rp_client_config config;
    rp_join join;
    int player_count, spectator_count; ///< In each room.
    char default_name[RP_NAME_SIZE];
    bool repeats; ///< A rematch follows each match.
    /// Called as each match starts.
    void (*announce)(const char *match_id, const char *room_code);

    int64_t matches_started;
    rp_client_stats totals; ///< Of the clients that have been closed.
    json_t *endings;        ///< Each finished match, with the hash that each client ended on.
} rp_bot_run;

typedef struct rp_bot_room rp_bot_room;

/// `number` counts the rooms from 0, and picks their names and scripts. NULL on failure.
rp_bot_room *rp_bot_room_open(rp_bot_run *run, int number, rp_error *error);

/// Serves each client that is due. Fails if one is refused or loses the server for good.
bool rp_bot_room_update(rp_bot_room *bot_room, rp_time now, rp_error *error);
bool rp_bot_room_is_done(const rp_bot_room *bot_room);
int rp_bot_room_playing(const rp_bot_room *bot_room);

/// Gives up the seats without waiting for the answer, which closing does wait for.
void rp_bot_room_leave(rp_bot_room *bot_room);
void rp_bot_room_close(rp_bot_room *bot_room);
