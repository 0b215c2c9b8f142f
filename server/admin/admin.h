// An operator's request to change the archive, and its response. Both are plain bytes, so the same
// code executes a request in a running server and in the command itself.
#pragma once

#include "archive/archive.h"

#include <stdatomic.h>

typedef enum rp_admin_action { RP_IMPORT, RP_DELETE, RP_PRUNE, RP_BAN, RP_RELEASE } rp_admin_action;

/// Begins a request in an empty buffer.
void rp_admin_request_begin(rp_buffer *request, rp_admin_action action);

/// Adds what to act on: a file's name with its contents, an id, a number of days or a clean name.
void rp_admin_request_add(rp_buffer *request, const char *subject, rp_bytes contents);

typedef struct rp_admin {
    rp_archive *archive;
    const rp_library *library;
    void (*on_ban)(void *context, const char *name); ///< Told of each ban; or NULL.
    void *context;
    atomic_bool stopping; ///< Cuts long work short.
} rp_admin;

/// Appends a line to the response for each subject.
void rp_admin_execute(rp_admin *admin, rp_bytes request, rp_buffer *response);

/// Prints what was done on standard output, and the rest as errors. Returns whether all was done.
bool rp_admin_response_print(rp_bytes response);

/// The socket through which requests reach a running server. It lies beside the database, and only
/// its owner can use it.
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
