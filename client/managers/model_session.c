// Keeps the connection going, and emits its status.
#include "managers/model.h"

/// The manager's queue waits while this sleeps on the socket. In a match, each tick wakes it.
static const rp_time longest_sleep = 25 * RP_MILLISECOND;

typedef struct session_keeper {
    rp_bus *bus;
    rp_online_session *session;
    bool failed;
    rp_online_status emitted;
} session_keeper;

void rp_online_session_close(rp_online_session *session) {
    rp_client_close(session->client);
    session->client = NULL;
    session->in_use = false;
}

static void fail(session_keeper *self, const char *problem) {
    rp_error error;
    rp_error_set(&error, "%s", problem);
    if (!self->failed) RP_EMIT(self->bus, FAILED, &error);
    self->failed = true;
}

static void open_client(void *component) {
    session_keeper *self = component;
    rp_online_session *session = self->session;
    if (session->client) return;
    rp_client_config config = {session->server, session->library, session->accept_new_key,
                               .smooth = true};
    rp_error error;
    session->client = rp_client_open(&config, &error);
    session->accept_new_key = false; // The permission holds for one connection only.
    if (!session->client) fail(self, error.message);
}

static void emit_status(session_keeper *self, const rp_client *client, rp_time now) {
    const rp_room_view *room = rp_client_room(client);
    rp_online_status status;
    memset(&status, 0, sizeof status);
    status.phase = rp_client_phase_of(client);
    status.in_room = room;
    if (room) memcpy(&status.room, room, sizeof *room);
    status.countdown_seconds =
        (int)((rp_client_countdown(client, now) + RP_SECOND - 1) / RP_SECOND);
    if (SDL_memcmp(&status, &self->emitted, sizeof status) == 0) return;
    memcpy(&self->emitted, &status, sizeof status);
    RP_EMIT(self->bus, ONLINE_STATUS, &status);
}

static rp_time work(void *component, rp_time now) {
    session_keeper *self = component;
    rp_client *client = self->session->client;
    if (!client) return RP_NEVER;
    rp_client_receive(client, now);
    emit_status(self, client, now);
    if (rp_client_problem(client)) fail(self, rp_client_problem(client));
    return RP_NEVER;
}

static void send_and_sleep(void *component, rp_time timeout) {
    rp_client *client = ((session_keeper *)component)->session->client;
    if (client) {
        rp_client_send(client, rp_now());
        rp_client_wait(client, rp_min(timeout, longest_sleep));
    } else {
        rp_sleep(longest_sleep);
    }
}

void rp_add_online_session(rp_manager *model, rp_online_session *session) {
    session_keeper *self = RP_NEW(session_keeper);
    self->bus = rp_manager_bus(model);
    self->session = session;
    session->in_use = true;
    rp_manager_add(model, (rp_component){self, .work = work, .wait = send_and_sleep, .finish = free,
                                         .start = open_client});
}
