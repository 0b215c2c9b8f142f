// The thread that posts the archive's outbox to the operator's receiver, signed as the Standard
// Webhooks specification says.
#pragma once

#include "archive/archive.h"

enum { RP_MAX_WEBHOOK_KEY_SIZE = 256 };

typedef struct rp_webhook_config {
    const char *url; ///< NULL if there is no receiver. It may hold a password, so it is not logged.
    uint8_t key[RP_MAX_WEBHOOK_KEY_SIZE];
    size_t key_size;
} rp_webhook_config;

/// From the value of --webhook, which may be NULL and must last, and REPRISE_WEBHOOK_SECRET.
bool rp_webhook_configure(rp_webhook_config *config, const char *url, rp_error *error);

typedef struct rp_webhooks rp_webhooks;

/// Call it before the archive starts.
rp_webhooks *rp_webhooks_start(const rp_webhook_config *config, rp_archive *archive);

/// Does not wait for the receiver: what is undelivered is sent after the next start. Safe on NULL.
void rp_webhooks_stop(rp_webhooks *webhooks);

typedef struct rp_webhook_metrics {
    int64_t waiting, delivered, failed_attempts;
} rp_webhook_metrics;

rp_webhook_metrics rp_webhooks_metrics(rp_webhooks *webhooks);
