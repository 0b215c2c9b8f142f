// The offer and the answer (RFC 8841) for one data channel.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

enum { RP_MAX_CANDIDATES = 2, RP_MAX_CHANNEL_MESSAGE_SIZE = 1100 };

/// A certificate's SHA-256.
typedef struct rp_fingerprint {
    uint8_t bytes[32];
} rp_fingerprint;

/// All that the server needs of an offer. It never sends to a candidate, so it reads none.
typedef struct rp_sdp_offer {
    rp_fingerprint fingerprint;
    char media_id[33];
} rp_sdp_offer;

bool rp_sdp_read_offer(rp_bytes text, rp_sdp_offer *offer);

typedef struct rp_sdp_answer {
    const char *media_id, *user, *password;
    rp_fingerprint fingerprint;
    uint32_t candidates[RP_MAX_CANDIDATES]; ///< IPv4, in network byte order. 0 is left out.
    int port;
} rp_sdp_answer;

void rp_sdp_print_answer(const rp_sdp_answer *answer, rp_buffer *text);
