#include "host/state.h"
#include "sys/logger.h"

#include <string.h>

static const rp_time handshake_timeout = 10 * RP_SECOND;
static const rp_time playing_timeout = 5 * RP_SECOND;
static const rp_time idle_timeout = 10 * RP_SECOND;
static const rp_time longest_idling = 3600 * RP_SECOND;

// Each packet spends some time from an allowance that refills in real time and holds this much.
static const rp_time allowance = 10 * RP_SECOND;
static const rp_time datagram_cost = RP_SECOND / 1000;
static const rp_time message_cost = RP_SECOND / 30;
static const rp_time heavy_message_cost = RP_SECOND / 4;

enum { MAX_HANDSHAKE_SIZE = 256 + RP_TICKET_SIZE, MAX_BACKLOG = 1 << 20, SPARE_LINKS = 256 };

/// So that links which never log in cannot keep players out.
static void drop_oldest_stranger(rp_host *host) {
    rp_peer *oldest = NULL;
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *peer = host->peers[link];
        if (!peer || peer->stage == RP_LOGGED_IN) continue;
        if (!oldest || peer->opened_at < oldest->opened_at) oldest = peer;
    }
    if (oldest) rp_peer_drop(host, oldest, NULL);
}

void rp_peer_open(rp_host *host, int link, rp_address address) {
    if (link >= RP_MAX_LINKS - SPARE_LINKS) drop_oldest_stranger(host); // The lowest free is taken.
    rp_peer *peer = RP_NEW(rp_peer);
    peer->link = link;
    peer->address = address;
    peer->opened_at = peer->heard_at = peer->busy_at = host->now;
    host->peers[link] = peer;
    host->link_limit = (int)rp_max(host->link_limit, link + 1);
}

void rp_peer_send(rp_host *host, rp_peer *peer, rp_message *message) {
    if (peer->link != RP_NO_LINK)
        rp_transport_message(&host->transport, peer->link, &peer->secure, message);
}

static void forget_request(rp_peer *peer) {
    rp_buffer_free(&peer->join);
    peer->join_due_at = 0;
    peer->serial = 0;
}

void rp_peer_answer(rp_host *host, rp_peer *peer, rp_verdict verdict, const char *reason) {
    rp_message answer = {RP_ANSWER, peer->request, .notice.verdict = verdict};
    rp_copy_text(answer.notice.text, sizeof answer.notice.text, reason);
    rp_peer_send(host, peer, &answer);
    forget_request(peer);
}

bool rp_peer_redirect(rp_host *host, rp_peer *peer, rp_place place) {
    bool is_here = !place.server[0] && place.port == host->port;
    if (!place.port || is_here || peer->was_redirected) return false;
    rp_peer_send(host, peer,
                 &(rp_message){RP_ANSWER, peer->request, .notice = {RP_ELSEWHERE, place}});
    forget_request(peer);
    return true;
}

static size_t backlog(const rp_host *host, const rp_peer *peer) {
    return host->transport.network->backlog(host->transport.network, peer->link);
}

bool rp_peer_has_room_for_bulk(const rp_host *host, const rp_peer *peer) {
    return backlog(host, peer) + RP_CHUNK_SIZE <= RP_BULK_WINDOW;
}

void rp_peer_drop(rp_host *host, rp_peer *peer, const char *reason) {
    if (reason && peer->stage != RP_AWAITING_HELLO) {
        rp_message goodbye = {RP_GOODBYE};
        rp_copy_text(goodbye.notice.text, sizeof goodbye.notice.text, reason);
        rp_peer_send(host, peer, &goodbye);
    }
    if (reason) rp_say(RP_DEBUG, "dropped link %d: %s", peer->link, reason);
    if (peer->link != RP_NO_LINK) {
        if (!peer->link_closed)
            host->transport.network->hang_up(host->transport.network, peer->link);
        host->peers[peer->link] = NULL;
        peer->link = RP_NO_LINK;
        peer->lost_at = host->now;
    }
    forget_request(peer);
    rp_spectator_leave(host, peer);
    rp_buffer_free(&peer->names);
    rp_buffer_free(&peer->handshake);
    if (!peer->room) {
        free(peer);
    } else if (reason || !peer->seating.active || peer->seating.away) {
        rp_room_remove(host, peer, !reason);
    }
}

static void reject(rp_host *host, rp_peer *peer, const char *reason) {
    host->metrics.bad_messages++;
    rp_peer_drop(host, peer, reason);
}

static bool welcome(rp_host *host, rp_peer *peer, const rp_message *hello) {
    rp_message reply = {RP_WELCOME, .handshake.version = RP_PROTOCOL_VERSION};
    rp_handshake *handshake = &peer->secure.handshake;
    rp_secure_begin(&peer->secure, RP_SIDE_SERVER);
    memcpy(handshake->client_exchange, hello->handshake.exchange, RP_KEY_SIZE);
    memcpy(handshake->server_key, host->identity.key, RP_KEY_SIZE);
    memcpy(reply.handshake.exchange, handshake->server_exchange, RP_KEY_SIZE);
    memcpy(reply.handshake.key, handshake->server_key, RP_KEY_SIZE);
    rp_secure_sign(&peer->secure, &host->identity, reply.handshake.signature);
    // A client of another version still learns ours from this.
    rp_transport_message(&host->transport, peer->link, NULL, &reply);
    return hello->handshake.version == RP_PROTOCOL_VERSION && rp_secure_agree(&peer->secure);
}

void rp_peer_admit(rp_host *host, rp_peer *peer) {
    int same_address = 0;
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *other = host->peers[link];
        if (!other || other->stage != RP_LOGGED_IN) continue;
        if (other->instance == peer->instance && memcmp(other->key, peer->key, RP_KEY_SIZE) == 0) {
            rp_peer_drop(host, other, NULL); // The same client, back on a new link.
        } else {
            same_address += rp_address_equals(other->address, peer->address);
        }
    }
    int limit = host->config.max_per_address;
    if (limit && same_address >= limit) {
        rp_error reason;
        rp_error_set(&reason, "the server takes at most %d connections from one address", limit);
        rp_peer_drop(host, peer, reason.message);
        return;
    }
    peer->stage = RP_LOGGED_IN;
    rp_message admitted = {RP_ADMITTED};
    const char *site = host->config.public_url;
    if (site) rp_copy_text(admitted.site, sizeof admitted.site, site);
    rp_peer_send(host, peer, &admitted);
}

static void log_in(rp_host *host, rp_peer *peer, const rp_message *login) {
    memcpy(peer->key, login->handshake.key, RP_KEY_SIZE);
    memcpy(&peer->device, peer->key, sizeof peer->device);
    peer->instance = login->handshake.instance;
    rp_error refusal;
    if (!rp_ticket_take(host, peer, login->handshake.ticket, &refusal)) {
        rp_peer_drop(host, peer, refusal.message);
    } else if (rp_peer_has_ticket(peer)) {
        peer->stage = RP_AWAITING_PLAYER;
        rp_ticket_find_player(host, peer);
    } else {
        rp_peer_admit(host, peer);
    }
}

void rp_peer_answer_handshake(rp_host *host, rp_peer *peer) {
    bool first = peer->stage == RP_AWAITING_HELLO;
    rp_message message;
    bool valid = rp_transport_read_message(&host->transport, first ? NULL : &peer->secure,
                                           rp_buffer_bytes(&peer->handshake), &message) &&
                 message.type == (first ? RP_HELLO : RP_LOGIN);
    rp_buffer_free(&peer->handshake);
    if (valid && first && welcome(host, peer, &message)) {
        peer->stage = RP_AWAITING_LOGIN;
    } else if (valid && !first &&
               rp_secure_check(&peer->secure, message.handshake.key, message.handshake.signature)) {
        log_in(host, peer, &message);
    } else {
        reject(host, peer, "the handshake failed");
    }
}

static bool spend(const rp_host *host, rp_peer *peer, rp_channel channel, rp_time cost) {
    rp_time *spent_until = &peer->rate_spent_until[channel];
    *spent_until = rp_max(*spent_until, host->now) + cost;
    return *spent_until - host->now <= allowance;
}

static void hear(const rp_host *host, rp_peer *peer) {
    peer->heard_at = host->now;
    peer->probed_until = 0;
}

/// Its room is told only of a change that a person would notice.
static void note_ping(rp_peer *peer, int ping_ms) {
    if (peer->ping_ms && rp_abs(ping_ms - peer->ping_ms) <= 5 + peer->ping_ms / 8) return;
    peer->ping_ms = ping_ms;
    if (peer->room) peer->room->pings_changed = true;
}

static void take_datagram(rp_host *host, rp_peer *peer, rp_bytes packet) {
    rp_datagram datagram;
    rp_error error;
    const uint64_t expected = peer->secure.received[RP_UNRELIABLE];
    // Networks double and reorder datagrams, so one that does not open is no offence.
    if (!rp_transport_read_datagram(&host->transport, &peer->secure, packet, &datagram)) return;
    if (peer->secure.received[RP_UNRELIABLE] > expected + 1)
        peer->lossy_until = host->now + RP_LOSS_MEMORY;
    hear(host, peer);
    if (!spend(host, peer, RP_UNRELIABLE, datagram_cost)) {
        reject(host, peer, "more than 1,000 datagrams a second");
    } else if (datagram.type == RP_DATAGRAM_PING) {
        note_ping(peer, (int)rp_min(datagram.delay_ms, UINT16_MAX));
        datagram.delay_ms = 0;
        rp_transport_datagram(&host->transport, peer->link, &peer->secure, &datagram);
    } else if (!rp_uplink_take(host, peer, &datagram, &error)) {
        reject(host, peer, error.message);
    }
}

static void take_request(rp_host *host, rp_peer *peer, rp_message *message) {
    forget_request(peer);
    rp_room_remove(host, peer, false);
    rp_spectator_leave(host, peer);
    peer->request = message->request;
    peer->was_redirected = message->redirected;
    if (message->type == RP_JOIN || message->type == RP_RESUME) rp_lobby_ask(host, peer, message);
    if (message->type == RP_WATCH && rp_ticket_may_watch(host, peer)) {
        rp_spectator_ask(host, peer, message);
    } else if (message->type == RP_WATCH) {
        rp_peer_answer(host, peer, RP_REFUSED, RP_TICKET_EXPIRED);
    }
    if (message->type == RP_LEAVE) rp_peer_answer(host, peer, RP_GRANTED, "");
}

static void take_message(rp_host *host, rp_peer *peer, rp_bytes packet) {
    rp_message message;
    if (!rp_transport_read_message(&host->transport, &peer->secure, packet, &message)) {
        reject(host, peer, "a message was malformed or not authentic");
        return;
    }
    hear(host, peer);
    peer->busy_at = host->now;
    rp_message_type type = message.type;
    bool heavy = type == RP_LIST || type == RP_JOIN || type == RP_RESUME || type == RP_WATCH ||
                 type == RP_DESYNC || type == RP_ASK_ACCOUNT;
    if (!spend(host, peer, RP_RELIABLE, heavy ? heavy_message_cost : message_cost)) {
        reject(host, peer, "more than 4 requests or 30 messages a second");
        return;
    }
    switch (type) {
    case RP_LIST: rp_lobby_list(host, peer); break;
    case RP_JOIN:
    case RP_RESUME:
    case RP_WATCH:
    case RP_LEAVE: take_request(host, peer, &message); break;
    case RP_READY:
    case RP_CHOOSE:
    case RP_START:
    case RP_KICK:
    case RP_SIT:
    case RP_ADD_BOTS:
    case RP_REPLACE_CASTER:
    case RP_CONFIGURE: rp_room_command(host, peer, &message); break;
    case RP_SAY: rp_chat_say(host, peer, message.chat.text); break;
    case RP_ASK_ACCOUNT: rp_account_ask(host, peer, &message); break;
    case RP_DESYNC:
    case RP_DIFFERENCE: rp_uplink_desync(host, peer, &message); break;
    case RP_UNKNOWN_MESSAGE: break;
    default: reject(host, peer, "a message was out of place"); break;
    }
}

void rp_peer_receive(rp_host *host, rp_peer *peer, rp_channel channel, rp_bytes packet) {
    if (peer->stage == RP_LOGGED_IN) {
        (channel == RP_RELIABLE ? take_message : take_datagram)(host, peer, packet);
    } else if (channel != RP_RELIABLE || peer->stage == RP_AWAITING_PLAYER ||
               peer->handshake.size || !packet.size || packet.size > MAX_HANDSHAKE_SIZE) {
        reject(host, peer, "the handshake failed");
    } else {
        rp_buffer_append(&peer->handshake, packet.data, packet.size);
        rp_buffer_append(&host->handshake_queue, &peer->link, sizeof peer->link);
    }
}

void rp_peer_check_timers(rp_host *host, rp_peer *peer) {
    rp_time timeout = peer->seating.active ? playing_timeout : idle_timeout;
    bool lost = peer->stage == RP_LOGGED_IN ? host->now - peer->heard_at > timeout
                                            : host->now - peer->opened_at > handshake_timeout;
    if ((peer->room && peer->room->hosted) || peer->watch.id[0]) peer->busy_at = host->now;
    if (peer->stage == RP_LOGGED_IN &&
        peer->servers_version != rp_directory_servers_version(host->directory)) {
        rp_moving_send_servers(host, peer);
    }
    if (lost || backlog(host, peer) > MAX_BACKLOG) {
        rp_peer_drop(host, peer, NULL);
    } else if (host->now - peer->busy_at > longest_idling) {
        rp_peer_drop(host, peer, "you were idle for an hour");
    } else if (peer->join_due_at && host->now >= peer->join_due_at) {
        rp_lobby_place(host, peer);
    } else if (peer->watch.id[0]) {
        rp_spectator_update(host, peer);
    } else if (peer->room && !peer->seating.active) {
        rp_quick_match_seek(host, peer->room);
    }
}
