#pragma once

#include "archive/archive.h"
#include "host/workers.h"

/// Appends the figures of play and of storage, in Prometheus's text format.
void rp_print_server_metrics(rp_buffer *text, const rp_host_metrics *host,
                             const rp_archive_health *archive);
