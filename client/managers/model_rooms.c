// The lobby's list of rooms, and a seat in one of them.
#include "managers/model.h"

static const rp_time refresh_time = RP_SECOND;

typedef struct room_list {
    rp_bus *bus;
    rp_online_session *session;
    rp_time next_refresh;
    rp_buffer emitted_rooms, emitted_servers;
} room_list;

/// `last` is a copy of what was emitted before, if anything was.
static void emit_if_changed(rp_bus *bus, rp_event_kind kind, rp_buffer *last, const void *data,
                            size_t size) {
    if (last->data && size == last->size && (!size || memcmp(data, last->data, size) == 0)) return;
    last->size = 0;
    rp_buffer_extend(last, 0);
    rp_buffer_append(last, data, size);
    rp_emit(bus, kind, data, size);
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
    if (count < 0) return self->next_refresh;
    emit_if_changed(self->bus, RP_EVENT_ROOMS, &self->emitted_rooms, rooms, count * sizeof *rooms);
    const rp_server_name *servers = rp_client_other_servers(client, &count);
    emit_if_changed(self->bus, RP_EVENT_SERVERS, &self->emitted_servers, servers,
                    count * sizeof *servers);
    return self->next_refresh;
}

static void finish_list(void *component) {
    room_list *self = component;
    rp_buffer_free(&self->emitted_rooms);
    rp_buffer_free(&self->emitted_servers);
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
} room_member;

static void ask_for_seats(void *component) {
    room_member *self = component;
    rp_client *client = self->session->client;
    if (!client) return;
    if (rp_client_match(client)) {
        rp_client_set_ready(client, self->join.ready || !rp_client_room(client));
    } else {
        rp_client_join(client, &self->join);
    }
}

static void send_command(void *component, const rp_event *event) {
    rp_client *client = ((room_member *)component)->session->client;
    const rp_room_command *command = event->data;
    if (!client) return;
    switch (command->kind) {
    case RP_COMMAND_READY: rp_client_set_ready(client, command->ready); break;
    case RP_COMMAND_OPTIONS:
        rp_client_set_seat_options(client, command->seat, command->options);
        break;
    case RP_COMMAND_START: rp_client_start_early(client); break;
    case RP_COMMAND_KICK: rp_client_kick(client, command->seat); break;
    case RP_COMMAND_ADD_BOTS: rp_client_add_bots(client, command->bot_count); break;
    case RP_COMMAND_CONFIGURE: rp_client_configure_room(client, &command->settings); break;
    case RP_COMMAND_SIT: rp_client_set_seated(client, true); break;
    case RP_COMMAND_STAND: rp_client_set_seated(client, false); break;
    case RP_COMMAND_REPLACE_CASTER: rp_client_replace_caster(client); break;
    case RP_COMMAND_SAY: rp_client_say(client, command->text.text); break;
    case RP_COMMAND_MUTE:
        rp_client_mute(client, command->text.text,
                       !rp_client_has_muted(client, command->text.text));
        break;
    }
}

void rp_add_room_member(rp_manager *model, rp_online_session *session, const rp_join *join) {
    room_member *self = RP_NEW(room_member);
    self->session = session;
    self->join = *join;
    rp_manager_add(model, (rp_component){self, RP_ON(ROOM_COMMAND), send_command,
                                         .start = ask_for_seats, .finish = free});
}
