// The player's key, and the keys of the servers that they have met. Both live in the data folder.
#pragma once

#include "online/connection.h"

/// Reads player.key, which is made on first use.
bool rp_keys_load_player(rp_identity *identity, rp_error *error);

rp_trust_check rp_keys_check_server;
