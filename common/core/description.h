// What the HTTP API, the command line and a game's WebAssembly all say of a game and of a match.
// Each function writes members of the JSON object that is open. Members may be added, but stored
// rows and builds rely on those that are here.
#pragma once

#include "core/json.h"
#include "core/match.h"

/// The API and the build interface each have their own key for the match options.
void rp_describe_game(rp_json *json, const rp_game *game, const char *match_options_key);

/// `stats`: the value of each of the game's result columns.
void rp_describe_stats(rp_json *json, const rp_game *game, const int32_t *values);

void rp_describe_player(rp_json *json, const rp_player *player, rp_standing standing);

/// The member `outcome` of a player.
void rp_describe_outcome(rp_json *json, rp_seat_outcome outcome);
