// Keeps the connection going, and emits its status.
#include "managers/held_seat.h"
#include "managers/web_api.h"
#include "ui/notices.h"

/// The manager's queue waits while this sleeps on the socket. In a match, each tick wakes it.
static const rp_time longest_sleep = 25 * RP_MILLISECOND;

typedef struct session_keeper {
    rp_bus *bus;
    rp_online_session *session;
    bool in_background, failed;
    int emitted_lines;
    rp_text site;
    rp_online_status emitted;
} session_keeper;

rp_client *rp_open_with_ticket(const rp_client_config *config, const rp_ticket *ticket,
                               rp_error *error) {
    rp_client *client = rp_client_open(config, error);
    if (client && strcmp(config->server, ticket->server) == 0)
        rp_client_set_ticket(client, ticket->text);
    return client;
}

void rp_online_session_close(rp_online_session *session) {
    // A seat is given up only by telling the server.
    const bool leaves = session->client && rp_client_phase_of(session->client) != RP_CLIENT_FAILED;
    rp_client_close(session->client);
    if (session->seat_lock) fclose(session->seat_lock);
    if (session->seat_lock && leaves) rp_held_seat_forget();
    session->seat_lock = NULL;
    session->chat_seen = 0;
    session->client = NULL;
    session->in_use = false;
}

static void fail(session_keeper *self, const char *problem) {
    rp_error error;
    rp_error_set(&error, "%s", problem);
    if (!self->failed && !self->in_background) RP_EMIT(self->bus, FAILED, &error);
    self->failed = true;
}

static void open_client(void *component) {
    session_keeper *self = component;
    rp_online_session *session = self->session;
    if (session->client) return;
    rp_client_config config = {session->server, session->library, session->accept_new_key,
                               .smooth = true};
    rp_error error;
    session->client = rp_open_with_ticket(&config, &session->ticket, &error);
    session->accept_new_key = false; // The permission holds for one connection only.
    if (!session->client) fail(self, error.message);
}

static void emit_status(session_keeper *self, const rp_client *client, rp_time now) {
    const rp_room_view *room = rp_client_room(client);
    if (room && !self->emitted.in_room)
        self->site = rp_text_of("%s", rp_site_of(self->session->server, client).text);
    rp_online_status status;
    memset(&status, 0, sizeof status);
    status.phase = rp_client_phase_of(client);
    status.in_room = room;
    if (room) memcpy(&status.room, room, sizeof *room);
    for (int seat = 0; room && seat < room->settings.rules.seat_count; seat++) {
        status.muted[seat] = rp_client_has_muted(client, room->seats[seat].player.name);
    }
    if (room) status.site = self->site;
    status.has_played = rp_client_match(client);
    status.online_count = rp_client_online_count(client);
    status.countdown_seconds =
        (int)((rp_client_countdown(client, now) + RP_SECOND - 1) / RP_SECOND);
    if (SDL_memcmp(&status, &self->emitted, sizeof status) == 0) return;
    memcpy(&self->emitted, &status, sizeof status);
    RP_EMIT(self->bus, ONLINE_STATUS, &status);
}

static void emit_chat(session_keeper *self, const rp_client *client) {
    int count;
    int64_t total;
    const rp_chat_line *lines = rp_client_chat(client, &count, &total);
    const int fresh = (int)rp_min(total - self->session->chat_seen, count);
    if (fresh || count != self->emitted_lines) {
        rp_emit(self->bus, RP_EVENT_CHAT, lines, count * sizeof *lines);
    }
    self->session->chat_seen = total;
    self->emitted_lines = count;
    for (int i = count - fresh; i < count; i++) {
        const rp_chat_line *line = &lines[i];
        if (line->kind == RP_CHAT_NOTICE) {
            rp_emit_fault(self->bus, "%s", line->text);
        } else if (line->kind == RP_CHAT_ANNOUNCEMENT || self->in_background) {
            rp_notice notice = {.is_quoted = true};
            // In brackets, no name can pass for the operator.
            rp_text from = line->kind == RP_CHAT_PLAYER ? rp_text_of("[%s]", line->name)
                                                        : (rp_text){"Announcement:"};
            rp_error_set(&notice.words, "%s %s", from.text, line->text);
            RP_EMIT(self->bus, NOTICE, &notice);
        }
    }
}

static rp_time work(void *component, rp_time now) {
    session_keeper *self = component;
    rp_client *client = self->session->client;
    if (!client) return RP_NEVER;
    rp_client_receive(client, now);
    emit_status(self, client, now);
    emit_chat(self, client);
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

static void add_keeper(rp_manager *model, rp_online_session *session, bool in_background) {
    session_keeper *self = RP_NEW(session_keeper);
    *self = (session_keeper){rp_manager_bus(model), session, in_background};
    rp_add_held_seat_writer(self->bus, session);
    session->in_use = true;
    rp_manager_add(model, (rp_component){self, .work = work, .wait = send_and_sleep, .finish = free,
                                         .start = open_client});
}

void rp_add_online_session(rp_manager *model, rp_online_session *session) {
    add_keeper(model, session, false);
}

void rp_add_background_session(rp_manager *model, rp_online_session *session) {
    if (session->client) add_keeper(model, session, true);
}
