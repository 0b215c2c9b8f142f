// A server's address, as it is typed or pasted.
#pragma once

#include "core/error.h"

#include <stdint.h>

typedef struct rp_host_port {
    char text[256]; ///< HOST or HOST:PORT as it was written, without what was around it.
    char host[256]; ///< In lower case.
    uint16_t port;  ///< 0 if it was left out.
} rp_host_port;

/// Takes HOST, HOST:PORT or a web address that has one. Fills in `text` even if it fails.
bool rp_host_port_parse(const char *typed, rp_host_port *address, rp_error *error);
