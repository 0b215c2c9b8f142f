#pragma once

#include "archive/archive.h"
#include "host/workers.h"
#include "webhooks/webhooks.h"

/// Appends the figures of play and of storage, in Prometheus's text format.
void rp_print_server_metrics(rp_buffer *text, const rp_host_metrics *host,
                             const rp_archive_health *archive);
void rp_print_webhook_metrics(rp_buffer *text, rp_webhook_metrics webhooks);
