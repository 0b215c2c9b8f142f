#include "format/name.h"
#include "net/code.h"
#include "online/state.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

rp_client *rp_client_create(const rp_client_config *config, rp_network *network,
                            const rp_identity *identity, rp_trust_check *check_trust) {
    rp_client *client = RP_NEW(rp_client);
    client->config = *config;
    client->room_count = -1;
    rp_connection *connection = &client->connection;
    *connection = (rp_connection){.transport.network = network,
                                  .identity = *identity,
                                  .check_trust = check_trust,
                                  .accept_new_key = config->accept_new_key};
    rp_copy_text(connection->server, sizeof connection->server, config->server);
    randombytes_buf(&connection->instance, sizeof connection->instance);
    rp_client_request_begin(client, RP_CLIENT_REQUEST_NONE);
    return client;
}

void rp_client_destroy(rp_client *client) {
    rp_client_request_forget(client);
    rp_transport_close(&client->connection.transport);
    rp_buffer_free(&client->connection.ticket);
    rp_buffer_free(&client->rooms);
    rp_buffer_free(&client->chat);
    rp_buffer_free(&client->muted);
    rp_buffer_free(&client->servers);
    rp_buffer_free(&client->connection.servers);
    rp_buffer_free(&client->coming_servers);
    free(client);
}

void rp_client_set_ticket(rp_client *client, const char *ticket) {
    rp_buffer *kept = &client->connection.ticket;
    kept->size = 0;
    for (const char *next = ticket; next && *next; next++) {
        if (!isspace((unsigned char)*next)) rp_buffer_append(kept, next, 1);
    }
}

static void fail(rp_client *client, const rp_error *error) {
    client->problem = *error;
    client->failed = true;
    rp_client_request_fail(client);
}

static bool take_event(rp_client *client, rp_connection_event outcome, const rp_message *message,
                       const rp_datagram *update, rp_error *error) {
    switch (outcome) {
    case RP_CAME_UP: rp_client_request_came_up(client); return true;
    case RP_WENT_DOWN: rp_client_request_went_down(client); return true;
    case RP_GOT_MESSAGE: return rp_client_request_take(client, message, error);
    case RP_GOT_UPDATE:
        return !client->seated ||
               rp_online_match_take_update(client->match, update, &client->connection, client->now,
                                           error);
    default: return false;
    }
}

bool rp_client_has_match(const rp_client *client) {
    return client->seated || (client->request == RP_CLIENT_REQUEST_JOIN && client->match);
}

void rp_client_receive(rp_client *client, rp_time now) {
    rp_message message;
    rp_datagram update;
    rp_error error;
    client->now = now;
    while (!client->failed) {
        bool playing = client->seated && client->match->stage != RP_ONLINE_MATCH_FINISHED;
        rp_connection_event outcome =
            rp_connection_poll(&client->connection, now, playing, &message, &update, &error);
        if (outcome == RP_NO_EVENT) break;
        if (!take_event(client, outcome, &message, &update, &error)) fail(client, &error);
    }
    if (client->match) client->match->away = client->away;
    if (rp_client_has_match(client) &&
        !rp_online_match_settle(client->match, &client->connection, now, &error)) {
        fail(client, &error);
    }
    if (client->stale_match && client->match && client->match->stage != RP_ONLINE_MATCH_LOADING) {
        rp_online_match_free(client->stale_match);
        client->stale_match = NULL;
    }
}

bool rp_client_tick_due(rp_client *client, rp_time now) {
    return rp_client_has_match(client) && rp_online_match_tick_due(client->match, now);
}

void rp_client_advance(rp_client *client, const rp_input *inputs) {
    if (rp_client_has_match(client)) rp_online_match_advance(client->match, inputs);
}

void rp_client_send(rp_client *client, rp_time now) {
    if (client->failed) return;
    if (client->seated) rp_online_match_send(client->match, &client->connection, now);
    rp_connection_flush(&client->connection, now);
}

void rp_client_set_away(rp_client *client, bool away) {
    client->away = away;
}

rp_client_phase rp_client_phase_of(const rp_client *client) {
    const rp_connection_stage stage = client->connection.stage;
    const bool dialling = stage != RP_CONNECTION_UP && stage != RP_CONNECTION_DOWN;
    const rp_online_match *online = client->match;
    if (client->failed) return RP_CLIENT_FAILED;
    if (client->request == RP_CLIENT_REQUEST_NONE)
        return dialling ? RP_CLIENT_CONNECTING : RP_CLIENT_IDLE;
    if (online && online->stage == RP_ONLINE_MATCH_FINISHED && !client->wants_rematch)
        return RP_CLIENT_FINISHED;
    if (client->seated && rp_online_match_is_running(online)) return RP_CLIENT_PLAYING;
    if (online && online->stage != RP_ONLINE_MATCH_FINISHED) {
        return client->seated && !client->stale_match ? RP_CLIENT_ASKING : RP_CLIENT_RECONNECTING;
    }
    if (client->timeline) return dialling ? RP_CLIENT_RECONNECTING : RP_CLIENT_WATCHING;
    if (dialling) return RP_CLIENT_CONNECTING;
    return client->in_room && client->answered ? RP_CLIENT_IN_ROOM : RP_CLIENT_ASKING;
}

const char *rp_client_problem(const rp_client *client) {
    return client->problem.message[0] ? client->problem.message : NULL;
}

const char *rp_client_site(const rp_client *client) {
    return client->connection.site;
}

bool rp_client_key_changed(const rp_client *client) {
    return client->connection.key_changed;
}

rp_client_stats rp_client_stats_of(const rp_client *client) {
    rp_client_stats stats = client->stats;
    stats.best_round_trip = client->connection.best_round_trip;
    stats.round_trip = client->connection.round_trip;
    stats.loss = client->connection.loss;
    if (rp_online_match_is_running(client->match)) {
        const rp_rollback *rollback = &client->match->rollback;
        stats.lead_ticks = (int)(rollback->tick - rollback->confirmed.match.tick);
        stats.stalled = stats.lead_ticks >= RP_MAX_PREDICTION;
    }
    return stats;
}

void rp_client_list_rooms(rp_client *client) {
    if (client->wants_rooms) return;
    client->wants_rooms = true;
    rp_connection_send(&client->connection, &(rp_message){RP_LIST});
    if (client->connection.stage == RP_CONNECTION_DOWN)
        rp_client_request_begin(client, RP_CLIENT_REQUEST_NONE);
}

int rp_client_online_count(const rp_client *client) {
    return client->online_count;
}

const rp_server_name *rp_client_other_servers(const rp_client *client, int *count) {
    *count = RP_LENGTH(rp_server_name, &client->servers);
    return RP_ITEMS(rp_server_name, &client->servers);
}

const rp_room_summary *rp_client_rooms(const rp_client *client, int *count) {
    *count = client->room_count;
    return RP_ITEMS(rp_room_summary, &client->rooms);
}

static bool tidy_join(rp_join *join, rp_error *error) {
    if (join->player_count < 1 || join->player_count > RP_MAX_SEATS) {
        return rp_fail(error, "a join is for 1 to %d players", RP_MAX_SEATS);
    }
    rp_copy_text(join->code, sizeof join->code, rp_typed_code_of(join->code).text);
    for (rp_player *player = join->players; player < join->players + join->player_count; player++) {
        if (!rp_name_clean(player->name, player->name, error)) return false;
    }
    return true;
}

void rp_client_join(rp_client *client, const rp_join *join) {
    rp_error error;
    client->join = *join;
    bool valid = tidy_join(&client->join, &error);
    rp_client_request_begin(client, valid ? RP_CLIENT_REQUEST_JOIN : RP_CLIENT_REQUEST_NONE);
    if (!valid) client->problem = error;
}

const rp_room_view *rp_client_room(const rp_client *client) {
    return client->in_room ? &client->room : NULL;
}

rp_time rp_client_countdown(const rp_client *client, rp_time now) {
    bool counting = client->in_room && client->room.phase == RP_ROOM_COUNTDOWN;
    return counting ? rp_max(0, client->countdown_ends_at - now) : 0;
}

void rp_client_set_ready(rp_client *client, bool ready) {
    if (client->request != RP_CLIENT_REQUEST_JOIN) return;
    client->join.ready = ready;
    bool finished = client->match && client->match->stage == RP_ONLINE_MATCH_FINISHED;
    if (finished && ready && !client->in_room) {
        rp_client_request_begin(client, RP_CLIENT_REQUEST_JOIN);
        return;
    }
    client->wants_rematch |= finished && client->in_room;
    rp_connection_send(&client->connection, &(rp_message){RP_READY, .ready = ready});
}

void rp_client_set_seat_options(rp_client *client, int seat, const int32_t *options) {
    rp_message choose = {RP_CHOOSE, .seat.seat = seat};
    memcpy(choose.seat.options, options, sizeof choose.seat.options);
    rp_connection_send(&client->connection, &choose);
}

void rp_client_start_early(rp_client *client) {
    rp_connection_send(&client->connection, &(rp_message){RP_START});
}

void rp_client_replace_caster(rp_client *client) {
    rp_connection_send(&client->connection, &(rp_message){RP_REPLACE_CASTER});
}

void rp_client_kick(rp_client *client, int seat) {
    rp_connection_send(&client->connection, &(rp_message){RP_KICK, .seat.seat = seat});
}

void rp_client_set_seated(rp_client *client, bool seated) {
    rp_connection_send(&client->connection, &(rp_message){RP_SIT, .sits = seated});
}

void rp_client_add_bots(rp_client *client, int count) {
    rp_connection_send(&client->connection,
                       &(rp_message){RP_ADD_BOTS, .count = (int)rp_max(count, 0)});
}

void rp_client_configure_room(rp_client *client, const rp_room_settings *settings) {
    rp_connection_send(&client->connection, &(rp_message){RP_CONFIGURE, .settings = *settings});
}

void rp_client_leave(rp_client *client) {
    rp_client_request_begin(client, RP_CLIENT_REQUEST_NONE);
    rp_connection_flush(&client->connection, client->now);
}

/// The match that has a state to show, or NULL.
static const rp_online_match *shown_match(const rp_client *client) {
    return client->match && client->match->stage == RP_ONLINE_MATCH_LOADING ? client->stale_match
                                                                            : client->match;
}

const rp_match *rp_client_match(const rp_client *client) {
    const rp_online_match *online = shown_match(client);
    return online ? &online->rollback.predicted : NULL;
}

const rp_header *rp_client_header(const rp_client *client) {
    const rp_online_match *online = shown_match(client);
    return online ? &online->header : NULL;
}

const int *rp_client_seats(const rp_client *client, int *count) {
    const rp_online_match *online = shown_match(client);
    *count = online ? online->seat_count : 0;
    return online ? online->seats : NULL;
}

rp_view rp_client_view(const rp_client *client, rp_time now, const char *names[RP_MAX_SEATS]) {
    const rp_online_match *online = shown_match(client);
    if (!online) return (rp_view){0};
    const rp_rollback *rollback = &online->rollback;
    rp_view view = rp_match_view(&rollback->predicted, names);
    view.role = RP_ROLE_PLAYER;
    view.follow = online->seat_count == 1 ? online->seats[0] : RP_FOLLOW_ALL;
    if (online->smooth && rp_online_match_is_running(online)) {
        view.previous = rollback->previous;
        view.blend =
            (float)fmax(0, fmin(1, rp_tick_clock_read(&online->clock, now) + 1 - rollback->tick));
        rp_corrections_show(&online->corrections, now, &view);
    }
    return view;
}

rp_bytes rp_client_replay(const rp_client *client, int *generation) {
    const rp_online_match *online = client->match;
    *generation = client->generation;
    bool whole = online && online->history_received == online->history_size;
    return whole ? rp_buffer_bytes(&online->file) : (rp_bytes){0};
}

void rp_client_watch(rp_client *client, const char *match_id) {
    const rp_typed_code id = rp_typed_code_of(match_id);
    bool valid = rp_is_match_id(id.text);
    if (valid) memcpy(client->watched_id, id.text, RP_MATCH_ID_SIZE);
    rp_client_request_begin(client, valid ? RP_CLIENT_REQUEST_WATCH : RP_CLIENT_REQUEST_NONE);
    if (valid) return;
    rp_error_set(&client->problem, "a match's id is %d letters and digits, not \"%s\"",
                 RP_MATCH_ID_LENGTH, match_id);
}

rp_waiting rp_client_waiting(const rp_client *client) {
    return client->waiting;
}

rp_timeline *rp_client_timeline(rp_client *client) {
    return client->request == RP_CLIENT_REQUEST_COLLECT ? NULL : client->timeline;
}
