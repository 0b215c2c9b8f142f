// Calls that take only numbers, texts and pointers, so that another language can play a match with
// no struct but rp_input. An rp_error is 512 bytes of text.
#pragma once

#include "online/client.h"

/// The games of a folder, or NULL on failure.
rp_library *rp_library_open(const char *folder, rp_error *error);
/// Only for one that rp_library_open() made. Safe on NULL.
void rp_library_free(rp_library *library);
/// The newest version of a game, or NULL.
const rp_game *rp_library_game(const rp_library *library, const char *name, rp_error *error);
/// The index of a control, or -1.
int rp_game_control(const rp_game *game, const char *name);

/// rp_client_open(), with the usual configuration.
rp_client *rp_client_open_server(const char *server, const rp_library *library, rp_error *error);
/// Takes one seat: in the room with `code`, or if that is NULL in a quick match of the first mode.
void rp_client_join_game(rp_client *client, const rp_game *game, const char *name, const char *code,
                         bool ready);

uint32_t rp_match_tick(const rp_match *match);
const void *rp_match_state(const rp_match *match);
/// 0 for a seat that the match does not have.
int32_t rp_match_score(const rp_match *match, int seat);
