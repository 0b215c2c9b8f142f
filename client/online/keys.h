// The player's key, and the keys of the servers that they have met. Both live in the data folder.
#pragma once

#include "net/secure.h"

/// Reads player.key, which is made on first use.
bool rp_keys_load_player(rp_identity *identity, rp_error *error);

typedef enum rp_trust { RP_TRUSTED, RP_KEY_CHANGED, RP_TRUST_FAILED } rp_trust;

/// Remembers the key of a server (HOST:PORT) that is new, or if `accept_new`; otherwise compares
/// it. Anything but RP_TRUSTED comes with an error.
typedef rp_trust rp_trust_check(const char *server, const uint8_t key[RP_KEY_SIZE], bool accept_new,
                                rp_error *error);
rp_trust_check rp_keys_check_server;
