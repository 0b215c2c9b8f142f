// Asking the server for a seat or for a match to watch, and asking again after a lost link.
#include "core/hash.h"
#include "format/replay_file.h"
#include "online/state.h"

#include <string.h>

static const rp_time first_timeout = 6 * RP_SECOND;
/// Longer than a seat is held, since a server that restarts holds it from then.
static const rp_time reconnect_timeout = 90 * RP_SECOND;

static bool is_mid_match(const rp_client *client) {
    return client->match && client->match->stage != RP_ONLINE_MATCH_FINISHED;
}

static void ask(rp_client *client) {
    rp_message request = {RP_LEAVE, ++client->request_number, client->redirected};
    client->answered = false;
    if (client->request == RP_CLIENT_REQUEST_JOIN) {
        request.type = RP_JOIN;
        request.join.wanted = client->join;
        client->joined_ready = client->join.ready;
        const rp_rules *rules = &client->join.settings.rules;
        const rp_module *module =
            rp_library_find(client->config.library, rules->game, rules->version, &(rp_error){""});
        request.join.build = module ? rp_game_build(module->game) : 0;
        if (client->in_room) {
            request.join.wanted.kind = RP_JOIN_CODE;
            memcpy(request.join.wanted.code, client->room.code, sizeof client->room.code);
        }
        if (is_mid_match(client)) {
            memcpy(request.join.return_to, client->match->header.id, RP_MATCH_ID_SIZE);
            if (rp_online_match_can_resume(client->match)) request.type = RP_RESUME;
        }
    } else if (client->request != RP_CLIENT_REQUEST_NONE) {
        request.type = RP_WATCH;
        memcpy(request.watch.id, client->watched_id, RP_MATCH_ID_SIZE);
        request.watch.offset = (uint32_t)(client->timeline ? rp_timeline_file(client->timeline).size
                                                           : client->watched.size);
    }
    rp_connection_send(&client->connection, &request);
}

void rp_client_request_forget(rp_client *client) {
    rp_online_match_free(client->match);
    rp_online_match_free(client->stale_match);
    rp_timeline_close(client->timeline);
    rp_buffer_free(&client->watched);
    client->match = client->stale_match = NULL;
    client->timeline = NULL;
    client->chat.size = 0;
    client->in_room = client->seated = client->wants_rematch = false;
}

void rp_client_connect(rp_client *client) {
    if (client->connection.stage != RP_CONNECTION_DOWN || client->failed) return;
    rp_connection_open(&client->connection, first_timeout);
}

void rp_client_request_begin(rp_client *client, rp_client_request request) {
    if (!client->failed) client->problem.message[0] = '\0';
    rp_client_request_forget(client);
    client->redirected = client->connection.fails_over = false;
    bool anything_to_say =
        request != RP_CLIENT_REQUEST_NONE || client->request != RP_CLIENT_REQUEST_NONE;
    client->request = request;
    bool needs_server =
        request != RP_CLIENT_REQUEST_NONE || !client->has_connected || client->wants_rooms;
    if (needs_server) rp_client_connect(client);
    if (anything_to_say) ask(client);
}

void rp_client_request_fail(rp_client *client) {
    client->request = RP_CLIENT_REQUEST_NONE;
    client->in_room = client->seated = false;
}

void rp_client_request_came_up(rp_client *client) {
    if (client->connection.has_failed_over) client->redirected = false;
    client->stats.reconnects +=
        client->has_connected && client->request != RP_CLIENT_REQUEST_NONE && !client->redirected;
    client->has_connected = true;
    client->answered = true;
    if (client->request != RP_CLIENT_REQUEST_NONE) ask(client);
    if (client->wants_rooms) rp_connection_send(&client->connection, &(rp_message){RP_LIST});
    rp_client_account_came_up(client);
}

static bool has_other_players(const rp_room_view *room) {
    for (int i = 0; i < room->settings.rules.seat_count; i++) {
        if (room->seats[i].player.name[0] && !room->seats[i].yours) return true;
    }
    return false;
}

void rp_client_request_went_down(rp_client *client) {
    bool finished = client->match && !is_mid_match(client) && !client->wants_rematch;
    bool watched_all =
        client->timeline && rp_timeline_outline(client->timeline)->status != RP_STATUS_LIVE;
    client->answered = client->seated = client->redirected = false;
    rp_client_account_went_down(client);
    if ((finished && !client->in_room) || watched_all) return;
    bool has_place = client->in_room || is_mid_match(client) || client->timeline;
    client->connection.fails_over = has_place;
    client->connection.spread = (uint32_t)rp_hash(client->room.code, strlen(client->room.code));
    rp_connection_open(&client->connection, has_place ? reconnect_timeout : first_timeout);
}

/// For one who could not get back into their room. A result stays on show, and someone who was
/// alone asks as they first did.
static bool do_without_room(rp_client *client) {
    if (!client->in_room || is_mid_match(client)) return false;
    client->in_room = false;
    if (client->match && !client->wants_rematch) return true;
    if (has_other_players(&client->room) || client->join.kind == RP_JOIN_CODE) return false;
    ask(client);
    return true;
}

static void take_answer(rp_client *client, const rp_message *answer) {
    const bool moves = answer->notice.verdict == RP_ELSEWHERE && !client->redirected;
    client->answered = !moves;
    client->redirected = moves;
    if (moves) {
        if (!rp_connection_move(&client->connection, &answer->notice.place, &client->problem)) {
            rp_client_request_fail(client);
        }
    } else if (answer->notice.verdict == RP_MATCH_GONE && is_mid_match(client)) {
        client->request = RP_CLIENT_REQUEST_COLLECT;
        memcpy(client->watched_id, client->match->header.id, RP_MATCH_ID_SIZE);
        ask(client);
    } else if (answer->notice.verdict == RP_REFUSED && client->in_room &&
               client->request == RP_CLIENT_REQUEST_COLLECT) {
        // Its host was lost just as it began or ended. The room is still there.
        rp_client_request_forget(client);
        client->request = RP_CLIENT_REQUEST_JOIN;
        client->in_room = client->join.ready = true;
        ask(client);
    } else if (answer->notice.verdict == RP_RESUMED && is_mid_match(client)) {
        client->seated = client->match->outbox.owes_answer = true;
        rp_flow_rewind(&client->match->outbox.flow);
    } else if (answer->notice.verdict == RP_GRANTED && client->join.ready != client->joined_ready) {
        // It was said before the server had the room to say it of.
        rp_client_set_ready(client, client->join.ready);
    } else if (answer->notice.verdict != RP_GRANTED && !do_without_room(client)) {
        rp_error_set(&client->problem, "%s", answer->notice.text);
        rp_client_request_fail(client);
    }
}

static bool take_servers(rp_client *client, rp_bytes list, rp_error *error) {
    rp_wire wire = rp_wire_reader(list);
    client->coming_servers.size = 0;
    for (int i = 0; i < RP_MAX_LISTED_SERVERS && wire.input.size; i++) {
        rp_server_name name = {""};
        rp_wire_text(&wire, name.text, sizeof name.text);
        rp_buffer_append(&client->coming_servers, &name, sizeof name);
    }
    rp_connection_note_servers(&client->connection,
                               RP_ITEMS(rp_server_name, &client->coming_servers),
                               RP_LENGTH(rp_server_name, &client->coming_servers));
    return rp_wire_finished(&wire) || rp_fail(error, "the server's list of hosts is malformed");
}

static bool take_rooms(rp_client *client, rp_bytes list, rp_error *error) {
    rp_wire wire = rp_wire_reader(list);
    client->rooms.size = 0;
    while (wire.input.size && wire.status == RP_WIRE_OK) {
        rp_room_summary summary = {0};
        rp_wire_room_summary(&wire, &summary);
        rp_buffer_append(&client->rooms, &summary, sizeof summary);
    }
    client->room_count = RP_LENGTH(rp_room_summary, &client->rooms);
    client->wants_rooms = false;
    rp_buffer_free(&client->servers);
    client->servers = client->coming_servers;
    client->coming_servers = (rp_buffer){0};
    return rp_wire_finished(&wire) || rp_fail(error, "the server's list of rooms is malformed");
}

static void take_room(rp_client *client, const rp_room_view *room) {
    client->room = *room;
    client->in_room = true;
    client->countdown_ends_at = client->now + room->countdown_ms * RP_MILLISECOND;
    // So that after a lost link it asks for what it had, though a name or an option has changed.
    int own = 0;
    for (int seat = 0; seat < room->settings.rules.seat_count; seat++) {
        if (room->seats[seat].yours) client->join.players[own++] = room->seats[seat].player;
    }
    if (room->seatless) memcpy(client->join.players[own++].name, room->organiser, RP_NAME_SIZE);
    if (room->seatless && client->match) client->wants_rematch = true; // The result is put away.
    if (own) client->join.player_count = own;
}

static bool take_seats(rp_client *client, const rp_message *seated, rp_error *error) {
    rp_online_match *online = rp_online_match_begin(seated, &client->config, &client->stats,
                                                    &client->connection, client->now, error);
    if (!online) return false;
    client->stats.reconnects += client->seated && is_mid_match(client); // It was marked away.
    if (rp_online_match_is_running(client->match)) {
        rp_online_match_free(client->stale_match);
        client->stale_match = client->match;
    } else {
        rp_online_match_free(client->match);
    }
    client->match = online;
    client->seated = true;
    client->wants_rematch = client->join.ready = false;
    client->generation++;
    return true;
}

static bool collect(rp_client *client, rp_error *error) {
    if (rp_timeline_outline(client->timeline)->status == RP_STATUS_LIVE) return true;
    bool finished =
        rp_online_match_finish_from(client->match, rp_timeline_file(client->timeline), error);
    rp_timeline_close(client->timeline);
    client->timeline = NULL;
    client->generation++;
    client->request = RP_CLIENT_REQUEST_JOIN;
    if (client->in_room) ask(client);
    return finished;
}

static void take_waiting(rp_client *client, const rp_message *message) {
    const rp_time moves_at = client->now + message->waiting.moves_in_ms * RP_MILLISECOND;
    client->waiting = (rp_waiting){message->waiting.delay_seconds, message->waiting.tick,
                                   (double)moves_at / RP_SECOND};
}

static bool take_watched(rp_client *client, const rp_message *watched, rp_error *error) {
    rp_bytes more = watched->chunk.bytes;
    if (!client->timeline) {
        rp_buffer_append(&client->watched, more.data, more.size);
        rp_bytes start = rp_buffer_bytes(&client->watched);
        rp_outline outline;
        if (rp_header_read(start, &outline.header, &outline.log_offset, error) == RP_WIRE_SHORT) {
            return true;
        }
        const rp_game *game = rp_replay_inspect(start, client->config.library, &outline, error);
        client->timeline = game ? rp_timeline_open(game, start, 0, error) : NULL;
        rp_buffer_free(&client->watched);
        if (!client->timeline) {
            rp_client_request_begin(client, RP_CLIENT_REQUEST_NONE);
            client->problem = *error;
            return true;
        }
        more = (rp_bytes){0};
    }
    if (rp_timeline_file(client->timeline).size + more.size > RP_MAX_REPLAY_SIZE) {
        return rp_fail(error, "the match is larger than any replay may be");
    }
    return rp_timeline_append(client->timeline, more, watched->chunk.tick, error) &&
           (client->request != RP_CLIENT_REQUEST_COLLECT || collect(client, error));
}

bool rp_client_request_take(rp_client *client, const rp_message *message, rp_error *error) {
    switch (message->type) { // These belong to no join or watch.
    case RP_CHAT: rp_client_take_chat(client, &message->chat); return true;
    case RP_ACCOUNT: rp_client_account_take(client, message); return true;
    case RP_ONLINE: client->online_count = message->count; return true;
    case RP_SERVERS: return take_servers(client, message->servers, error);
    case RP_ROOMS: return take_rooms(client, message->rooms, error);
    case RP_UNKNOWN_MESSAGE: return true;
    default: break;
    }
    if (message->type == RP_ANSWER && message->request == client->request_number) {
        take_answer(client, message);
        return true;
    }
    if (!client->answered || client->request == RP_CLIENT_REQUEST_NONE) return true;
    if (client->request != RP_CLIENT_REQUEST_JOIN) {
        if (message->type == RP_WAITING) take_waiting(client, message);
        return message->type != RP_WATCHED || take_watched(client, message, error);
    }
    switch (message->type) {
    case RP_ROOM: take_room(client, &message->room); return true;
    case RP_DISMISSED:
        rp_error_set(&client->problem, "%s", message->notice.text);
        rp_client_request_fail(client);
        return true;
    case RP_SEATED: return take_seats(client, message, error);
    default:
        return !client->seated ||
               rp_online_match_take_message(client->match, message, client->now, error);
    }
}
