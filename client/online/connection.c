#include "online/connection.h"

#include <string.h>

static const rp_time dial_timeout = 2 * RP_SECOND;
static const rp_time handshake_timeout = 8 * RP_SECOND;
/// A server that has been heard from is there, and worth more tries than one that never answered.
static const rp_time timeout_once_heard = 30 * RP_SECOND;
/// For how long the server may be silent.
static const rp_time playing_silence = 3 * RP_SECOND, idle_silence = 8 * RP_SECOND;
/// When a spare link is dialled, and how long the old one has to answer once the spare is open.
static const rp_time spare_after = 400 * RP_MILLISECOND, last_chance = 80 * RP_MILLISECOND;
static const rp_time redial_pause = 250 * RP_MILLISECOND;
static const rp_time ping_interval = 1100 * RP_MILLISECOND; ///< Longer than a player ever pauses.
static const float loss_smoothing = 0.02F;

uint16_t rp_stamp_of(rp_time time) {
    return (uint16_t)(time / RP_MILLISECOND);
}

rp_time rp_time_of_stamp(uint16_t stamp, rp_time now) {
    return (now / RP_MILLISECOND - (uint16_t)(rp_stamp_of(now) - stamp)) * RP_MILLISECOND;
}

void rp_connection_note_round_trip(rp_connection *connection, rp_time sample) {
    connection->round_trip +=
        (rp_max(sample, 0) - connection->round_trip) / (connection->has_sample ? 4 : 1);
    connection->has_sample = true;
    connection->best_round_trip = rp_clamp(sample, 0, connection->best_round_trip);
}

void rp_connection_note_loss(rp_connection *connection, rp_time now) {
    connection->lossy_until = now + RP_LOSS_MEMORY;
}

rp_time rp_connection_grace(const rp_connection *connection) {
    return (connection->round_trip + (rp_time)(connection->loss * RP_SECOND)) * 3 / 2;
}

bool rp_connection_is_probing(const rp_connection *connection) {
    return connection->spare_dialled_at;
}

static void drop_spare(rp_connection *connection) {
    if (!connection->spare_dialled_at) return;
    connection->transport.network->hang_up(connection->transport.network, !connection->link);
    connection->spare_dialled_at = connection->spare_opened_at = 0;
}

static void hear(rp_connection *connection, rp_time now) {
    connection->heard_at = now;
    drop_spare(connection);
}

static bool parse_server(const char *server, rp_host_port *address, rp_error *error) {
    if (!rp_host_port_parse(server, address, error)) return false;
    if (!address->port) address->port = RP_DEFAULT_PORT;
    return true;
}

/// A page's own server has no host's name.
static void set_address(rp_connection *connection, const rp_host_port *address) {
    connection->address = *address;
    connection->port = address->port;
    if (!address->host[0]) return;
    snprintf(connection->server, sizeof connection->server, "%s:%d", address->host, address->port);
}

bool rp_connection_set_server(rp_connection *connection, const char *server, rp_error *error) {
    rp_host_port address;
    if (!parse_server(server, &address, error)) return false;
    set_address(connection, &address);
    return true;
}

void rp_connection_note_servers(rp_connection *connection, const rp_server_name *names, int count) {
    connection->servers.size = 0;
    connection->turn = 0;
    for (int i = 0; i < count; i++) {
        rp_host_port address;
        if (!parse_server(names[i].text, &address, &(rp_error){""})) continue;
        rp_buffer_append(&connection->servers, &address, sizeof address);
    }
    rp_buffer_append(&connection->servers, &connection->address, sizeof connection->address);
}

static bool can_fail_over(const rp_connection *connection) {
    return connection->fails_over && connection->servers.size;
}

static void fail_over(rp_connection *connection) {
    const uint32_t others = (uint32_t)RP_LENGTH(rp_host_port, &connection->servers) - 1;
    const uint32_t turn = (uint32_t)connection->turn++ % (others + 1);
    const uint32_t index = turn == others ? others : (turn + connection->spread % others) % others;
    set_address(connection, &RP_ITEMS(rp_host_port, &connection->servers)[index]);
    connection->has_failed_over = true;
}

bool rp_connection_move(rp_connection *connection, const rp_place *place, rp_error *error) {
    if (place->server[0] && !rp_connection_set_server(connection, place->server, error))
        return false;
    connection->dials = 0;
    rp_connection_open(connection, connection->timeout);
    connection->port = place->port;
    return true;
}

static void dial(rp_connection *connection, int link) {
    rp_network *network = connection->transport.network;
    network->dial(network, link, connection->address.host, connection->port);
}

void rp_connection_open(rp_connection *connection, rp_time timeout) {
    // A server that restarts may have other hosts, but always has its first.
    if (!connection->spare_opened_at) connection->port = connection->address.port;
    connection->stage = RP_CONNECTION_DIALLING;
    connection->timeout = timeout;
    connection->has_failed_over = false;
    connection->gives_up_at = connection->redials_at = connection->greeted_at = 0;
}

void rp_connection_send(rp_connection *connection, rp_message *message) {
    if (connection->stage != RP_CONNECTION_UP) return;
    rp_transport_message(&connection->transport, connection->link, &connection->secure, message);
}

void rp_connection_send_datagram(rp_connection *connection, rp_datagram *datagram, rp_time now) {
    if (connection->stage != RP_CONNECTION_UP) return;
    rp_transport_datagram(&connection->transport, connection->link, &connection->secure, datagram);
    connection->sent_at = now;
}

void rp_connection_flush(rp_connection *connection, rp_time now) {
    if (now - connection->sent_at >= ping_interval) {
        rp_datagram ping = {RP_DATAGRAM_PING, .has_stamp = true, .stamp = rp_stamp_of(now)};
        ping.delay_ms = (uint32_t)(connection->round_trip / RP_MILLISECOND + 1);
        rp_connection_send_datagram(connection, &ping, now);
    }
    connection->transport.network->flush(connection->transport.network);
}

static rp_connection_event close_with(rp_connection *connection, rp_connection_event outcome) {
    connection->transport.network->hang_up(connection->transport.network, connection->link);
    if (outcome != RP_WENT_DOWN || !connection->spare_opened_at) drop_spare(connection);
    connection->stage = RP_CONNECTION_DOWN;
    return outcome;
}

static void say_hello(rp_connection *connection, rp_time now) {
    rp_message hello = {RP_HELLO, .handshake.version = RP_PROTOCOL_VERSION};
    rp_secure_begin(&connection->secure, RP_SIDE_CLIENT);
    memcpy(hello.handshake.exchange, connection->secure.handshake.client_exchange, RP_KEY_SIZE);
    rp_transport_message(&connection->transport, connection->link, NULL, &hello);
    connection->stage = RP_CONNECTION_GREETING;
    if (!connection->greeted_at) {
        connection->gives_up_at = rp_max(connection->gives_up_at, now + timeout_once_heard);
    }
    connection->greeted_at = now;
    connection->redials_at = now + handshake_timeout;
}

static bool log_in(rp_connection *connection, const rp_message *welcome, rp_error *error) {
    rp_secure *secure = &connection->secure;
    if (welcome->handshake.version != RP_PROTOCOL_VERSION) {
        return rp_fail(error, "you have protocol %d, and %s needs protocol %u", RP_PROTOCOL_VERSION,
                       connection->server, welcome->handshake.version);
    }
    memcpy(secure->handshake.server_exchange, welcome->handshake.exchange, RP_KEY_SIZE);
    memcpy(secure->handshake.server_key, welcome->handshake.key, RP_KEY_SIZE);
    if (!rp_secure_check(secure, welcome->handshake.key, welcome->handshake.signature) ||
        !rp_secure_agree(secure)) {
        return rp_fail(error, "%s could not prove that it holds its key", connection->server);
    }
    rp_trust trust = connection->check_trust(connection->server, welcome->handshake.key,
                                             connection->accept_new_key, error);
    connection->key_changed = trust == RP_KEY_CHANGED;
    connection->accept_new_key = false; // It was given for one key, not for any that follows.
    if (trust != RP_TRUSTED) return false;

    rp_message login = {RP_LOGIN, .handshake.instance = connection->instance};
    login.handshake.ticket = rp_buffer_bytes(&connection->ticket);
    if (login.handshake.ticket.size >= RP_TICKET_SIZE) {
        return rp_fail(error, "the ticket is longer than %d bytes", RP_TICKET_SIZE - 1);
    }
    memcpy(login.handshake.key, connection->identity.key, RP_KEY_SIZE);
    rp_secure_sign(secure, &connection->identity, login.handshake.signature);
    rp_transport_message(&connection->transport, connection->link, secure, &login);
    connection->stage = RP_CONNECTION_LOGGING_IN;
    return true;
}

static rp_connection_event lose_link(rp_connection *connection, rp_time now) {
    if (connection->stage == RP_CONNECTION_UP) return close_with(connection, RP_WENT_DOWN);
    connection->stage = RP_CONNECTION_DIALLING;
    connection->redials_at = now + redial_pause;
    return RP_NO_EVENT;
}

static rp_connection_event take_message(rp_connection *connection, rp_time now, rp_bytes packet,
                                        rp_message *message, rp_error *error) {
    bool first = connection->stage == RP_CONNECTION_GREETING;
    bool valid = rp_transport_read_message(&connection->transport,
                                           first ? NULL : &connection->secure, packet, message);
    if (first && !(valid && message->type == RP_WELCOME)) {
        rp_error_set(error, "%s is not a Reprise server", connection->server);
        return close_with(connection, RP_GAVE_UP);
    }
    if (!valid) return lose_link(connection, now);
    hear(connection, now);
    if (first && log_in(connection, message, error)) return RP_NO_EVENT;
    if (first) { // A machine that has replaced a lost one has another key.
        return can_fail_over(connection) ? lose_link(connection, now)
                                         : close_with(connection, RP_GAVE_UP);
    }
    if (message->type == RP_GOODBYE) {
        rp_error_set(error, "%s closed the connection: %s", connection->server,
                     message->notice.text);
        return close_with(connection, RP_GAVE_UP);
    }
    if (message->type == RP_MOVE_ON) {
        connection->dials = 1;
        return lose_link(connection, now);
    }
    if (connection->stage == RP_CONNECTION_UP) return RP_GOT_MESSAGE;
    connection->dials = 0;
    if (message->type == RP_ADMITTED) memcpy(connection->site, message->site, sizeof message->site);
    connection->stage = RP_CONNECTION_UP;
    connection->best_round_trip = connection->round_trip = (now - connection->greeted_at) / 2;
    connection->has_sample = false;
    rp_connection_note_loss(connection, now); // Until the link has shown otherwise.
    return RP_CAME_UP;
}

static rp_connection_event take_datagram(rp_connection *connection, rp_time now, rp_bytes packet,
                                         rp_datagram *datagram) {
    const uint64_t expected = connection->secure.received[RP_UNRELIABLE];
    if (!rp_transport_read_datagram(&connection->transport, &connection->secure, packet,
                                    datagram)) {
        return RP_NO_EVENT;
    }
    const bool after_outage = rp_connection_is_probing(connection);
    hear(connection, now);
    uint64_t missed =
        rp_max(0, (int64_t)(connection->secure.received[RP_UNRELIABLE] - expected) - 1);
    if (after_outage) missed = rp_min((int64_t)missed, 1); // It says little of the link's loss.
    if (missed) rp_connection_note_loss(connection, now);
    for (uint64_t i = 0; i < missed && i < 100; i++) {
        connection->loss += (1 - connection->loss) * loss_smoothing;
    }
    connection->loss -= connection->loss * loss_smoothing;
    if (datagram->type == RP_DATAGRAM_PING) {
        rp_connection_note_round_trip(connection, now - rp_time_of_stamp(datagram->stamp, now));
    }
    return datagram->type == RP_DATAGRAM_UPDATE ? RP_GOT_UPDATE : RP_NO_EVENT;
}

static rp_connection_event check_silence(rp_connection *connection, rp_time now, bool playing) {
    const rp_time silence = now - connection->heard_at;
    const bool spare_won =
        connection->spare_opened_at && now - connection->spare_opened_at > last_chance;
    if (spare_won || silence > (playing ? playing_silence : idle_silence)) {
        return lose_link(connection, now);
    }
    if (playing && !connection->spare_dialled_at &&
        silence > spare_after + rp_connection_grace(connection)) {
        dial(connection, !connection->link);
        connection->spare_dialled_at = now;
    }
    return RP_NO_EVENT;
}

static rp_connection_event check_timers(rp_connection *connection, rp_time now, bool playing,
                                        rp_error *error) {
    if (connection->stage == RP_CONNECTION_UP) return check_silence(connection, now, playing);
    if (!connection->gives_up_at) connection->gives_up_at = now + connection->timeout;
    if (now < connection->redials_at) return RP_NO_EVENT;
    if (now >= connection->gives_up_at) {
        const char *kind = connection->transport.network->endpoint_kind;
        rp_error_set(error, "cannot reach %s: no answer%s%s", connection->server,
                     kind ? " on that " : "", kind ? kind : "");
        return close_with(connection, RP_GAVE_UP);
    }
    if (connection->spare_opened_at) {
        connection->link = !connection->link;
        connection->dials++;
        connection->spare_dialled_at = connection->spare_opened_at = 0;
        say_hello(connection, now);
        return RP_NO_EVENT;
    }
    if (connection->dials++ && can_fail_over(connection)) fail_over(connection);
    dial(connection, connection->link);
    connection->stage = RP_CONNECTION_DIALLING;
    connection->redials_at = now + dial_timeout;
    return RP_NO_EVENT;
}

rp_connection_event rp_connection_poll(rp_connection *connection, rp_time now, bool playing,
                                       rp_message *message, rp_datagram *update, rp_error *error) {
    rp_network *network = connection->transport.network;
    if (connection->stage == RP_CONNECTION_DOWN) return RP_NO_EVENT;
    if (!connection->redials_at) return check_timers(connection, now, playing, error);
    for (rp_link_event event; network->poll(network, &event);) {
        rp_connection_event outcome = RP_NO_EVENT;
        if (event.link != connection->link) {
            if (event.kind == RP_LINK_OPENED) connection->spare_opened_at = now;
            if (event.kind == RP_LINK_CLOSED) drop_spare(connection);
        } else if (event.kind == RP_LINK_OPENED) {
            say_hello(connection, now);
        } else if (event.reason && !can_fail_over(connection)) {
            rp_error_set(error, "%s", event.reason);
            outcome = close_with(connection, RP_GAVE_UP);
        } else if (event.kind == RP_LINK_CLOSED) {
            outcome = lose_link(connection, now);
        } else if (event.channel == RP_RELIABLE && connection->stage != RP_CONNECTION_DIALLING) {
            outcome = take_message(connection, now, event.packet, message, error);
        } else if (connection->stage == RP_CONNECTION_UP) {
            outcome = take_datagram(connection, now, event.packet, update);
        }
        if (outcome != RP_NO_EVENT) return outcome;
    }
    return check_timers(connection, now, playing, error);
}
