// The lobby's list of rooms, and a seat in one of them.
#include "managers/model.h"

static const rp_time refresh_time = RP_SECOND;

typedef struct room_list {
    rp_bus *bus;
    rp_online_session *session;
    rp_time next_refresh;
    bool has_told;
    rp_buffer told_rooms, told_servers;
} room_list;

/// Keeps a copy, and returns whether that differs from the last.
static bool is_news(rp_buffer *emitted, const void *data, size_t size) {
    if (size == emitted->size && (!size || SDL_memcmp(data, emitted->data, size) == 0))
        return false;
    emitted->size = 0;
    rp_buffer_append(emitted, data, size);
    return true;
}

static rp_time refresh_list(void *component, rp_time now) {
    room_list *self = component;
    rp_client *client = self->session->client;
    if (!client) return RP_NEVER;
    if (now >= self->next_refresh) {
        rp_client_list_rooms(client);
        self->next_refresh = now + refresh_time;
    }
    int count;
    const rp_room_summary *rooms = rp_client_rooms(client, &count);
    size_t size = (size_t)rp_max(count, 0) * sizeof *rooms;
    if (count >= 0 && (is_news(&self->told_rooms, rooms, size) || !self->has_told)) {
        self->has_told = true;
        rp_emit(self->bus, RP_EVENT_ROOMS, rooms, size);
    }
    const rp_server_name *servers = rp_client_other_servers(client, &count);
    size = (size_t)count * sizeof *servers;
    if (is_news(&self->told_servers, servers, size)) {
        rp_emit(self->bus, RP_EVENT_SERVERS, servers, size);
    }
    return self->next_refresh;
}

static void finish_list(void *component) {
    room_list *self = component;
    rp_buffer_free(&self->told_rooms);
    rp_buffer_free(&self->told_servers);
    free(self);
}

void rp_add_room_list(rp_manager *model, rp_online_session *session) {
    room_list *self = RP_NEW(room_list);
    *self = (room_list){rp_manager_bus(model), session};
    rp_manager_add(model, (rp_component){self, .work = refresh_list, .finish = finish_list});
}

typedef struct room_member {
    rp_online_session *session;
    rp_join join;
    bool asked;
} room_member;

static rp_time ask_for_seats(void *component, rp_time now) {
    (void)now;
    room_member *self = component;
    rp_client *client = self->session->client;
    if (!client || self->asked) return RP_NEVER;
    self->asked = true;
    if (rp_client_match(client)) {
        rp_client_set_ready(client, true);
    } else {
        rp_client_join(client, &self->join);
    }
    return RP_NEVER;
}

static void pass_order_on(void *component, const rp_event *event) {
    rp_client *client = ((room_member *)component)->session->client;
    const rp_room_command *order = event->data;
    if (!client) return;
    switch (order->kind) {
    case RP_COMMAND_READY: rp_client_set_ready(client, order->ready); break;
    case RP_COMMAND_OPTIONS: rp_client_set_seat_options(client, order->seat, order->options); break;
    case RP_COMMAND_START: rp_client_start_early(client); break;
    case RP_COMMAND_KICK: rp_client_kick(client, order->seat); break;
    }
}

void rp_add_room_member(rp_manager *model, rp_online_session *session, const rp_join *join) {
    room_member *self = RP_NEW(room_member);
    self->session = session;
    self->join = *join;
    rp_manager_add(model, (rp_component){self, RP_ON(ROOM_COMMAND), pass_order_on, ask_for_seats,
                                         .finish = free});
}
