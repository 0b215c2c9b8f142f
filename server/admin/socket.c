#include "admin/admin.h"

#include "archive/change.h"
#include "core/replay.h"
#include "sys/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

/// The largest request is a batch of imports that ends with the largest replay.
enum { READ_SIZE = 1 << 16, MAX_REQUEST_SIZE = RP_MAX_REPLAY_SIZE + (16 << 20) };

struct rp_admin_socket {
    rp_admin *admin;
    rp_path path;
    int listener;
    rp_thread thread;
};

static rp_path socket_path(const char *database) {
    rp_path real;
    return rp_path_of("%s-socket", realpath(database, real.text) ? real.text : database);
}

/// Binds or connects a new socket, and returns it or -1. A socket's address has room for only about
/// a hundred bytes, so this works from within its folder.
static int attach(rp_path path, int (*how)(int, const struct sockaddr *, socklen_t)) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    rp_copy_text(address.sun_path, sizeof address.sun_path, strrchr(path.text, '/') + 1);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int here = open(".", O_RDONLY | O_CLOEXEC);
    bool attached = chdir(dirname(path.text)) == 0 &&
                    how(descriptor, (struct sockaddr *)&address, sizeof address) == 0;
    int cause = errno;
    // A folder that cannot be opened is one that no relative path was going to work from.
    if (here >= 0 && fchdir(here) != 0) attached = false;
    if (here >= 0) close(here);
    if (!attached) close(descriptor);
    errno = cause;
    return attached ? descriptor : -1;
}

static bool send_all(int connection, rp_bytes bytes) {
    while (bytes.size) {
        ssize_t sent = send(connection, bytes.data, bytes.size, MSG_NOSIGNAL);
        if (sent < 0) return false;
        bytes = rp_bytes_from(bytes, (size_t)sent);
    }
    return shutdown(connection, SHUT_WR) == 0;
}

/// With `limited`, fails on a peer that sends too much, or under a byte a microsecond after its
/// first two seconds.
static bool receive_all(int connection, rp_buffer *bytes, bool limited) {
    rp_time start = rp_now();
    while (!limited || (bytes->size <= MAX_REQUEST_SIZE &&
                        rp_now() < start + 2 * RP_SECOND + (rp_time)bytes->size)) {
        ssize_t got = recv(connection, rp_buffer_extend(bytes, READ_SIZE), READ_SIZE, 0);
        bytes->size -= READ_SIZE - (size_t)rp_max(got, 0);
        if (got <= 0) return got == 0;
    }
    return false;
}

static void handle_connection(rp_admin_socket *self, int connection) {
    struct timeval timeout = {.tv_sec = 1};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    rp_buffer request = {0}, response = {0};
    if (receive_all(connection, &request, true)) {
        rp_admin_execute(self->admin, rp_buffer_bytes(&request), &response);
        send_all(connection, rp_buffer_bytes(&response));
    }
    rp_buffer_free(&request);
    rp_buffer_free(&response);
    close(connection);
}

static void *run(void *context) {
    rp_admin_socket *self = context;
    rp_archive_remove_orphans(self->admin->archive,
                              &self->admin->stopping); // After a crash.
    while (!self->admin->stopping) {
        int connection = accept(self->listener, NULL, NULL);
        if (connection >= 0) {
            handle_connection(self, connection);
        } else if (!self->admin->stopping) {
            rp_sleep(100 * RP_MILLISECOND); // Out of descriptors, for now.
        }
    }
    return NULL;
}

rp_admin_socket *rp_admin_socket_open(rp_admin *admin, const char *database, rp_error *error) {
    rp_path path = socket_path(database);
    unlink(path.text); // Left by a server that was killed.
    int listener = attach(path, bind);
    if (listener < 0 || chmod(path.text, 0600) != 0 || listen(listener, SOMAXCONN) != 0) {
        rp_error_set(error, "cannot listen on %s: %s", path.text, strerror(errno));
        if (listener >= 0) close(listener);
        return NULL;
    }
    rp_admin_socket *self = rp_duplicate(&(rp_admin_socket){admin, path, listener}, sizeof *self);
    self->thread = rp_thread_start(run, self);
    return self;
}

void rp_admin_socket_close(rp_admin_socket *self) {
    if (!self) return;
    self->admin->stopping = true;
    shutdown(self->listener, SHUT_RDWR); // Wakes the thread.
    rp_thread_join(self->thread);
    unlink(self->path.text);
    close(self->listener);
    free(self);
}

int rp_admin_socket_connect(const char *database) {
    return access(database, F_OK) == 0 ? attach(socket_path(database), connect) : -1;
}

bool rp_admin_socket_call(int connection, rp_bytes request, rp_buffer *response, rp_error *error) {
    bool answered =
        send_all(connection, request) && receive_all(connection, response, false) && response->size;
    close(connection);
    return answered || rp_fail(error, "the server stopped before it answered");
}
