// One connection to NATS. It does not reconnect: once lost, it fails every call at once.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "sys/clock.h"

#include <nats/nats.h>

enum {
    RP_NATS_GRACE_MS = 3000,
    RP_NATS_CHUNK_SIZE = 256 << 10, ///< Well within NATS's limit on a message.
};

typedef struct rp_link {
    natsConnection *connection;
    jsCtx *jetstream;
    kvStore *bucket; ///< The one that was prepared, if any.
    rp_time opened_at;
} rp_link;

typedef enum rp_link_outcome { RP_LINK_UP, RP_LINK_UNREACHABLE, RP_LINK_REFUSED } rp_link_outcome;

/// Credentials and TLS come from the URL and from the variables that NATS's own tools read.
/// Close it only if it is up.
rp_link_outcome rp_link_open(rp_link *link, const char *url, rp_error *error);
void rp_link_close(rp_link *link);
bool rp_link_is_up(const rp_link *link);

typedef enum rp_nats_store { RP_ITEMS_STREAM, RP_NAMES_BUCKET, RP_ROOMS_BUCKET } rp_nats_store;

#define RP_ITEMS_NAME "reprise-archive"
#define RP_ITEMS_PREFIX "reprise.archive."
#define RP_NAMES_NAME "reprise-names"
#define RP_NAMES_PREFIX "$KV." RP_NAMES_NAME "."

/// Makes a store if it is missing. One that exists is left as the operator has set it.
bool rp_link_prepare(rp_link *link, rp_nats_store store, rp_error *error);

/// Publishes to a stream, and waits until it is acknowledged. With `only_first`, a message that the
/// subject has already stays.
bool rp_link_store(rp_link *link, const char *subject, rp_bytes bytes, bool only_first,
                   rp_error *error);

/// Appends a subject's message, if it has one.
bool rp_link_load(rp_link *link, const char *stream, const char *subject, rp_buffer *bytes,
                  rp_error *error);

/// The next message, for natsMsg_Destroy(), or NULL if none comes in time.
bool rp_link_receive(natsSubscription *subscription, rp_time timeout, natsMsg **message,
                     rp_error *error);

/// Whether a call of the library succeeded. `attempt` follows "cannot".
bool rp_nats_check(natsStatus status, const char *attempt, rp_error *error);

static inline rp_bytes rp_message_bytes(const natsMsg *message) {
    return (rp_bytes){(const uint8_t *)natsMsg_GetData(message),
                      (size_t)natsMsg_GetDataLength(message)};
}

static inline rp_bytes rp_entry_bytes(kvEntry *entry) {
    return (rp_bytes){kvEntry_Value(entry), (size_t)kvEntry_ValueLen(entry)};
}
