// Turning a request into a WebSocket.
#pragma once

#include "http/request.h"

/// Takes over the non-blocking socket of a request that has been upgraded.
typedef void rp_socket_taker(rp_http_request *request, int socket);

/// Answers the handshake, and then calls `take`. If the request is no WebSocket's, or the server
/// has no descriptors to spare, answers with the error.
void rp_http_upgrade(rp_http_request *request, rp_socket_taker *take);

/// Upgrades it, and carries it to `relay_target` on the request's `relay_to`.
void rp_http_relay(rp_http_request *request);
