// An operator's request to change the archive, and its response. Both are plain bytes, so the same
// code executes a request in a running server and in the command itself.
#pragma once

#include "archive/archive.h"
#include "directory/directory.h"
#include "model/order.h"

#include <stdatomic.h>

/// With what each takes as a subject, and as its contents.
typedef enum rp_admin_action {
    RP_IMPORT,        ///< A file's name; the file.
    RP_DELETE,        ///< A match's id.
    RP_PRUNE,         ///< A number of days.
    RP_BAN,           ///< A clean name; a number of seconds, or nothing.
    RP_RELEASE,       ///< A clean name.
    RP_UNBAN,         ///< A clean name.
    RP_RENAME_PLAYER, ///< A clean name; another.
    RP_DISQUALIFY,    ///< A match's id.
    RP_CLOSE_ROOM,    ///< A room's code.
    RP_ANNOUNCE,      ///< The command's name; printable text.
    RP_REVOKE_TOKEN,  ///< A token's name.
    RP_MAKE_TOKEN,    ///< A token's name.
    RP_LIST_TOKENS,   ///< The command's name.
    RP_LIST_BANS,     ///< The command's name.
    RP_SHOW_STATUS,   ///< The command's name; anything, to have JSON.
} rp_admin_action;

/// Begins a request in an empty buffer.
void rp_admin_request_begin(rp_buffer *request, rp_admin_action action);

/// Adds what to act on.
void rp_admin_request_add(rp_buffer *request, const char *subject, rp_bytes contents);

typedef struct rp_admin {
    rp_archive *archive;
    const rp_library *library;
    rp_directory *directory; ///< NULL unless the server is running.
    /// If it is: has every host carry out an order.
    bool (*give_order)(void *context, const rp_order *order, rp_error *error);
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
