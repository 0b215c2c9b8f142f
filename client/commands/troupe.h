// The clients of one room of `reprise bots`: its players, and those who watch them.
#pragma once

#include "commands/cast.h"
#include "online/client.h"

#include <jansson.h>

/// What all the troupes of one run share.
typedef struct rp_show {
    const rp_cast *cast;
    rp_client_config config;
    rp_join join;
    int player_count, spectator_count; ///< In each troupe.
    char default_name[RP_NAME_SIZE];
    bool repeats; ///< A rematch follows each match.
    /// Called as each match starts.
    void (*announce)(const char *match_id, const char *room_code);

    int64_t matches_started;
    rp_client_stats totals; ///< Of the clients that have been closed.
    json_t *endings;        ///< Each finished match, with the hash that each client ended on.
} rp_show;

typedef struct rp_troupe rp_troupe;

/// `number` counts the troupes from 0, and picks their names and scripts. NULL on failure.
rp_troupe *rp_troupe_open(rp_show *show, int number, rp_error *error);

/// Serves each client that is due. Fails if one is refused or loses the server for good.
bool rp_troupe_update(rp_troupe *troupe, rp_time now, rp_error *error);
bool rp_troupe_is_done(const rp_troupe *troupe);
int rp_troupe_playing(const rp_troupe *troupe);

/// Gives up the seats without waiting for the answer, which closing does wait for.
void rp_troupe_leave(rp_troupe *troupe);
void rp_troupe_close(rp_troupe *troupe);
