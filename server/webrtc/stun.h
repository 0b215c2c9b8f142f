// The part of STUN (RFC 8489) that an ICE-lite server needs: it answers binding requests.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

/// Sizes count the NUL.
enum { RP_ICE_USER_SIZE = 17, RP_ICE_PASSWORD_SIZE = 27 };

/// It points into its datagram.
typedef struct rp_stun_request {
    char user[RP_ICE_USER_SIZE]; ///< The server's half of the user name.
    rp_bytes signed_part;        ///< All that comes before MESSAGE-INTEGRITY.
} rp_stun_request;

/// Whether the datagram has a binding request's type, cookie and length.
bool rp_stun_is_request(rp_bytes datagram);

/// Fails unless it is a binding request with a user name and a signature.
bool rp_stun_read(rp_bytes datagram, rp_stun_request *request);
bool rp_stun_is_signed_by(const rp_stun_request *request, const char *password);

/// Appends the answer to a request that came from `address`, in network byte order, and `port`.
void rp_stun_answer(const rp_stun_request *request, const char *password, uint32_t address,
                    uint16_t port, rp_buffer *answer);
