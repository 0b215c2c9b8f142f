// The socket through which requests reach a running server. It lies beside the database, and only
// its owner can use it.
#pragma once

#include "admin/request.h"

typedef struct rp_admin_socket rp_admin_socket;

/// Takes requests on a thread. The caller must have the database open. It changes the working
/// folder for a moment, so call it while no other thread uses a relative path.
rp_admin_socket *rp_admin_socket_open(rp_admin *admin, const char *database, rp_error *error);

/// Safe on NULL.
void rp_admin_socket_close(rp_admin_socket *self);

/// A connection to the server that has this database, or -1 if none is running.
int rp_admin_socket_connect(const char *database);

/// Sends a request, waits for its response, and closes the connection.
bool rp_admin_socket_call(int connection, rp_bytes request, rp_buffer *response, rp_error *error);
