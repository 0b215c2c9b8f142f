// The socket through which orders reach a running server. It lies beside the database, and only its
// owner can use it.
#pragma once

#include "admin/order.h"

typedef struct rp_desk rp_desk;

/// Takes orders on a thread. The caller must have the database open. It changes the working folder
/// for a moment, so call it while no other thread uses a relative path.
rp_desk *rp_desk_open(rp_office *office, const char *database, rp_error *error);

/// Safe on NULL.
void rp_desk_close(rp_desk *desk);

/// A connection to the server that has this database, or -1 if none is running.
int rp_desk_connect(const char *database);

/// Sends an order, waits for its report, and closes the connection.
bool rp_desk_ask(int connection, rp_bytes order, rp_buffer *report, rp_error *error);
