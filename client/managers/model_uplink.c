// Keeps the connection going, and says how it stands.
#include "managers/model.h"

/// The manager's queue waits while this sleeps on the socket. In a match, each tick wakes it.
static const rp_time longest_sleep = 25 * RP_MILLISECOND;

typedef struct uplink_keeper {
    rp_crew *crew;
    rp_uplink *uplink;
    bool failed;
    rp_uplink_standing told;
} uplink_keeper;

void rp_uplink_hang_up(rp_uplink *uplink) {
    rp_client_close(uplink->client);
    uplink->client = NULL;
    uplink->in_use = false;
}

static void fail(uplink_keeper *self, const char *problem) {
    rp_error error;
    rp_error_set(&error, "%s", problem);
    if (!self->failed) RP_EMIT(self->crew, FAILED, &error);
    self->failed = true;
}

static void open_client(uplink_keeper *self) {
    rp_uplink *uplink = self->uplink;
    rp_client_config config = {uplink->server, uplink->library, uplink->accept_new_key,
                               .smooth = true};
    rp_error error;
    uplink->client = rp_client_open(&config, &error);
    uplink->accept_new_key = false; // Leave to trust a new key is given for one connection.
    if (!uplink->client) fail(self, error.message);
}

static void tell_standing(uplink_keeper *self, const rp_client *client, rp_time now) {
    const rp_room_view *room = rp_client_room(client);
    rp_uplink_standing standing;
    memset(&standing, 0, sizeof standing);
    standing.phase = rp_client_phase_of(client);
    standing.in_room = room;
    if (room) memcpy(&standing.room, room, sizeof *room);
    standing.countdown_seconds =
        (int)((rp_client_countdown(client, now) + RP_SECOND - 1) / RP_SECOND);
    if (SDL_memcmp(&standing, &self->told, sizeof standing) == 0) return;
    memcpy(&self->told, &standing, sizeof standing);
    RP_EMIT(self->crew, STANDING, &standing);
}

static rp_time work(void *component, rp_time now) {
    uplink_keeper *self = component;
    if (!self->uplink->client && !self->failed) {
        open_client(self);
        now = rp_now(); // Looking up the host takes time.
    }
    rp_client *client = self->uplink->client;
    if (!client) return RP_NEVER;
    rp_client_receive(client, now);
    tell_standing(self, client, now);
    if (rp_client_problem(client)) fail(self, rp_client_problem(client));
    return RP_NEVER;
}

static void send_and_sleep(void *component, rp_time patience) {
    rp_client *client = ((uplink_keeper *)component)->uplink->client;
    if (client) {
        rp_client_send(client, rp_now());
        rp_client_wait(client, rp_min(patience, longest_sleep));
    } else {
        rp_sleep(longest_sleep);
    }
}

void rp_add_uplink(rp_manager *model, rp_uplink *uplink) {
    uplink_keeper *self = RP_NEW(uplink_keeper);
    self->crew = rp_manager_crew(model);
    self->uplink = uplink;
    uplink->in_use = true;
    rp_manager_add(model,
                   (rp_component){self, .work = work, .wait = send_and_sleep, .finish = free});
}
