// The web side's limits. docs/operating.md states these.
#pragma once

#include "sys/clock.h"

enum {
    RP_MAX_HTTP_CONNECTIONS = 8192,
    RP_MAX_WEB_SPECTATORS = 50000,
    RP_MAX_REQUEST_HEAD_SIZE = 16 << 10,
    RP_MAX_JSON_BODY_SIZE = 64 << 10,
    RP_MAX_UPLOAD_SIZE = 16 << 20,
    RP_MAX_UPLOAD_HOURS = 12,
    RP_MAX_UPLOAD_RERUN_SECONDS = 10,
    RP_MAX_WAITING_UPLOADS_SIZE = 256 << 20,
    RP_MAX_WAITING_JOBS = 256, ///< Of one kind, such as uploads or previews.
    RP_MAX_CACHE_SIZE = 32 << 20,
    RP_MAX_TRACKED_ADDRESSES = 65536,
    RP_SMALL_BODY_SIZE = 64 << 10,        ///< Any connection may hold a response of this size.
    RP_MAX_LARGE_BODIES_SIZE = 128 << 20, ///< The larger ones together, cached or being sent.
    RP_COSTLY_REQUEST = 10, ///< What an upload or an export counts as, against an address's rate.
    RP_BURST_SECONDS = 20,  ///< How many seconds of its rate an address may use at once.

    /// A peer may keep the server waiting this long, and a second more for each so many bytes.
    RP_HTTP_TIMEOUT_SECONDS = 15,
    RP_MIN_BYTES_PER_SECOND = 4096,
};

#define RP_HTTP_TIMEOUT (RP_HTTP_TIMEOUT_SECONDS * RP_SECOND)
