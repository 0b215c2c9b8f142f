// Who beat whom in a match: all that ratings are made from. docs/ratings.md has the rules.
#pragma once

#include "core/header.h"
#include "model/game_version.h"
#include "model/player_id.h"

typedef struct rp_ladder_name {
    char text[2 * RP_IDENTIFIER_SIZE]; ///< GAME/MODE
} rp_ladder_name;

rp_ladder_name rp_ladder_name_of(const char *game, const char *mode);

typedef struct rp_outcome_seat {
    rp_player_id player;
    int side;  ///< The index of its team's first seat.
    int place; ///< The side's: how many sides did better.
    char name[RP_NAME_SIZE];
} rp_outcome_seat;

typedef struct rp_outcome {
    char match[RP_MATCH_ID_SIZE];
    int64_t ended_at; ///< In milliseconds since 1970.
    rp_ladder_name ladder;
    int seat_count;
    rp_outcome_seat seats[RP_MAX_SEATS];
} rp_outcome;

/// False if the ended match with this object does not count. Whether its players share a device is
/// for the caller to ask.
bool rp_outcome_of(const json_t *object, const rp_game_version *game_version, rp_outcome *outcome);

/// Appends the seats as the database holds them.
void rp_outcome_print_seats(const rp_outcome *outcome, rp_buffer *text);
bool rp_outcome_parse_seats(rp_outcome *outcome, const char *text);
