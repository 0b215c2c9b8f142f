// The secure channel. Each side has a lasting Ed25519 identity, and signs the throwaway keys from
// which a connection's own keys are made; every packet after that is sealed with those.
#pragma once

#include "net/network.h"

enum { RP_KEY_SIZE = 32, RP_SIGNATURE_SIZE = 64 };

typedef struct rp_identity {
    uint8_t key[RP_KEY_SIZE];
    uint8_t secret[2 * RP_KEY_SIZE];
} rp_identity;

rp_identity rp_identity_from_seed(const uint8_t seed[RP_KEY_SIZE]);

/// Fills `text` with `length` random letters and digits that are hard to mistake for each other.
void rp_random_code(char *text, size_t length);

/// What both sides sign.
typedef struct rp_handshake {
    uint8_t client_exchange[RP_KEY_SIZE];
    uint8_t server_exchange[RP_KEY_SIZE];
    uint8_t server_key[RP_KEY_SIZE];
} rp_handshake;

typedef enum rp_side { RP_SIDE_CLIENT, RP_SIDE_SERVER } rp_side;

/// One side of one connection.
typedef struct rp_secure {
    uint8_t send_key[RP_KEY_SIZE], receive_key[RP_KEY_SIZE];
    uint64_t sent[RP_CHANNEL_COUNT];
    uint64_t received[RP_CHANNEL_COUNT]; ///< One more than the newest packet's number.
    uint64_t opened[RP_CHANNEL_COUNT];   ///< Bit n: the packet n before the newest has come.

    // Only the handshake needs the rest.
    rp_handshake handshake;
    rp_side side;
    uint8_t exchange_secret[RP_KEY_SIZE];
} rp_secure;

/// Makes this side's throwaway key, in `handshake`.
void rp_secure_begin(rp_secure *secure, rp_side side);

/// Makes the connection's keys, once the rest of `handshake` is filled in.
bool rp_secure_agree(rp_secure *secure);

void rp_secure_sign(const rp_secure *secure, const rp_identity *identity,
                    uint8_t signature[RP_SIGNATURE_SIZE]);
/// Whether the other side holds the secret of `key`.
bool rp_secure_check(const rp_secure *secure, const uint8_t key[RP_KEY_SIZE],
                     const uint8_t signature[RP_SIGNATURE_SIZE]);

/// Replaces the contents of `packet`.
void rp_secure_seal(rp_secure *secure, rp_channel channel, rp_bytes plain, rp_buffer *packet);

/// Replaces the contents of `plain`. Fails for a packet that is forged, replayed, or 64 or more
/// behind the newest.
bool rp_secure_open(rp_secure *secure, rp_channel channel, rp_bytes packet, rp_buffer *plain);
