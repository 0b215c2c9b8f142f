// Finds a host's IPv4 address without blocking the caller.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rp_lookup rp_lookup;

typedef enum rp_lookup_status {
    RP_LOOKUP_PENDING,
    RP_LOOKUP_FOUND,
    RP_LOOKUP_FAILED,
} rp_lookup_status;

/// A name is looked up on a thread of its own. A numeric address is found at once.
rp_lookup *rp_lookup_start(const char *host);
/// Sets `*address`, in network byte order, if it has been found.
rp_lookup_status rp_lookup_result(const rp_lookup *lookup, uint32_t *address);
/// Does not wait for the thread. Takes NULL too.
void rp_lookup_release(rp_lookup *lookup);

/// Blocks until it has the answer.
bool rp_lookup_now(const char *host, uint32_t *address);
