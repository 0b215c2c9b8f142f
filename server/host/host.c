#include "format/name.h"
#include "host/state.h"

#include <sodium.h>
#include <string.h>

enum {
    ROUNDS_PER_SECOND = 60,   ///< At least, while anyone is connected.
    ROUNDS_PER_TENDING = 6,   ///< Each round tends one in so many of the peers.
    GREETINGS_PER_ROUND = 48, ///< A few milliseconds' work, however many connect at once.
    SPECTATOR_BYTES_PER_ROUND = 512 << 10,
    MAX_ARRIVED_SIZE = 16 << 10,
};

rp_host *rp_host_create(const rp_host_config *config, rp_directory *directory, int port,
                        rp_network *network, bool real_time) {
    rp_host *host = RP_NEW(rp_host);
    host->real_time = real_time;
    host->config = *config;
    host->directory = directory;
    host->port = port;
    host->identity = rp_identity_from_seed(config->seed);
    host->post.network = network;
    host->replies = rp_queue_create();
    return host;
}

void rp_host_destroy(rp_host *host) {
    // With the rooms gone first, no absence is recorded: the matches stay as they were saved.
    for (int i = 0; i < rp_room_count(host); i++) rp_room_destroy(host, rp_room_at(host, i));
    for (int link = 0; link < host->link_limit; link++) {
        if (host->peers[link]) rp_peer_drop(host, host->peers[link], NULL);
    }
    rp_post_close(&host->post);
    rp_queue_destroy(host->replies, rp_reply_free);
    rp_buffer_free(&host->rooms);
    rp_buffer_free(&host->greeters);
    rp_buffer_free(&host->arrivals);
    rp_buffer_free(&host->arrived);
    sodium_memzero(host, sizeof *host);
    free(host);
}

rp_request *rp_host_request(rp_host *host, rp_request_kind kind, const char *match_id) {
    rp_request *request = RP_NEW(rp_request);
    request->kind = kind;
    request->replies = host->replies;
    request->ticket = ++host->last_ticket;
    memcpy(request->id, match_id, strlen(match_id));
    return request;
}

uint64_t rp_host_ask(rp_host *host, rp_request *request) {
    uint64_t ticket = request->ticket;
    rp_queue_push(host->config.archive, request);
    return ticket;
}

static void take_reply(rp_host *host, rp_reply *reply) {
    if (reply->kind == RP_REQUEST_APPEND) {
        for (int i = 0; i < rp_room_count(host); i++) {
            rp_bout *bout = rp_room_at(host, i)->bout;
            if (bout && bout->ticket == reply->ticket) bout->saved_at = host->now;
        }
        return;
    }
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *peer = host->peers[link];
        if (!peer || peer->ticket != reply->ticket) continue;
        peer->ticket = 0;
        if (reply->kind == RP_REQUEST_FETCH) {
            rp_spectator_fetched(host, peer, reply);
        } else if (reply->granted) {
            rp_lobby_place(host, peer);
        } else {
            rp_peer_answer(host, peer, RP_REFUSED, reply->refusal.message);
        }
        return;
    }
}

static void put_aside(rp_host *host, int link, rp_bytes datagram) {
    rp_prefetch(host->peers[link], sizeof(rp_peer));
    rp_arrival arrival = {link, host->arrived.size, datagram.size};
    rp_buffer_append(&host->arrivals, &arrival, sizeof arrival);
    rp_buffer_append(&host->arrived, datagram.data, datagram.size);
}

static void take_arrivals(rp_host *host) {
    rp_prefetch_senders(host);
    for (int i = 0; i < RP_LENGTH(rp_arrival, &host->arrivals); i++) {
        const rp_arrival *arrival = &RP_ITEMS(rp_arrival, &host->arrivals)[i];
        rp_peer *peer = host->peers[arrival->link];
        rp_bytes from = rp_bytes_from(rp_buffer_bytes(&host->arrived), arrival->offset);
        if (peer) rp_peer_receive(host, peer, RP_UNRELIABLE, rp_bytes_up_to(from, arrival->size));
    }
    host->arrivals.size = host->arrived.size = 0;
}

static void take_events(rp_host *host) {
    rp_network *network = host->post.network;
    for (rp_link_event event; network->poll(network, &event);) {
        const bool is_datagram = event.kind == RP_LINK_RECEIVED && event.channel == RP_UNRELIABLE;
        if (!is_datagram || host->arrived.size > MAX_ARRIVED_SIZE) take_arrivals(host);
        rp_peer *peer = host->peers[event.link];
        if (peer && is_datagram) {
            put_aside(host, event.link, event.packet);
        } else if (peer && event.kind == RP_LINK_RECEIVED) {
            rp_peer_receive(host, peer, event.channel, event.packet);
        } else if (peer) {
            peer->link_closed = true;
            rp_peer_drop(host, peer, NULL);
        }
        if (event.kind == RP_LINK_OPENED) rp_peer_open(host, event.link, event.address);
    }
    take_arrivals(host);
}

/// Returns the earliest next tick of any match.
static rp_time update_rooms(rp_host *host) {
    rp_time next = INT64_MAX;
    int kept = 0;
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        rp_prefetch_rooms_after(host, i);
        if (!rp_room_update(host, room)) {
            rp_room_destroy(host, room);
            continue;
        }
        RP_ITEMS(rp_room *, &host->rooms)[kept++] = room;
        if (rp_bout_is_live(room->bout) && !room->bout->paused) {
            next = rp_min(next, rp_bout_next_beat(room->bout));
        }
    }
    host->rooms.size = (size_t)kept * sizeof(rp_room *);
    return next;
}

static void greet_newcomers(rp_host *host) {
    int count = (int)rp_min(RP_LENGTH(int, &host->greeters), GREETINGS_PER_ROUND);
    for (int i = 0; i < count; i++) {
        rp_peer *peer = host->peers[RP_ITEMS(int, &host->greeters)[i]];
        if (peer && peer->greeting.size) rp_peer_greet(host, peer);
    }
    rp_buffer_remove(&host->greeters, 0, (size_t)count * sizeof(int));
}

static void tend_peers(rp_host *host) {
    host->spectator_budget = SPECTATOR_BYTES_PER_ROUND;
    int first = (int)(host->round++ % ROUNDS_PER_TENDING);
    for (int link = first; link < host->link_limit; link += ROUNDS_PER_TENDING) {
        if (host->peers[link]) rp_peer_tend(host, host->peers[link]);
    }
    if (host->round % ROUNDS_PER_SECOND == 0) {
        rp_host_metrics load = rp_host_metrics_of(host);
        rp_directory_set_load(host->directory, host->port, (int)(load.players + load.spectators));
    }
    while (host->link_limit && !host->peers[host->link_limit - 1]) host->link_limit--;
}

rp_time rp_host_update(rp_host *host, rp_time now) {
    rp_network *network = host->post.network;
    host->now = now;
    take_events(host);
    for (rp_reply *reply; (reply = rp_queue_pop(host->replies, 0)); rp_reply_free(reply)) {
        take_reply(host, reply);
    }
    rp_time next_tick = update_rooms(host);
    network->flush(network);

    // Players' datagrams have left before anyone else is served.
    greet_newcomers(host);
    tend_peers(host);
    network->flush(network);

    if (!host->link_limit && !rp_room_count(host)) {
        rp_directory_set_load(host->directory, host->port, 0);
        return 0;
    }
    return rp_min(next_tick,
                  rp_time_of_beat(rp_beat_at(now, ROUNDS_PER_SECOND) + 1, ROUNDS_PER_SECOND));
}

void rp_host_save(rp_host *host) {
    for (int i = 0; i < rp_room_count(host); i++) {
        rp_bout *bout = rp_room_at(host, i)->bout;
        if (rp_bout_is_live(bout)) rp_bout_archive(host, bout);
    }
}

void rp_host_refuse_matches(rp_host *host, const char *reason) {
    rp_error_set(&host->refusal, "%s", reason ? reason : "");
}

void rp_host_expel(rp_host *host, const char *name) {
    char *banned = rp_name_fold(name);
    for (int i = 0; banned && i < rp_room_count(host); i++) {
        rp_room *room = rp_room_at(host, i);
        for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
            char *seated = seat->peer ? rp_name_fold(seat->player.name) : NULL;
            if (seated && strcmp(seated, banned) == 0) {
                rp_peer_drop(host, seat->peer, "you are banned from this server");
            }
            free(seated);
        }
    }
    free(banned);
}

rp_host_metrics rp_host_metrics_of(const rp_host *host) {
    rp_host_metrics metrics = host->metrics;
    metrics.rooms = rp_room_count(host);
    for (int i = 0; i < rp_room_count(host); i++) {
        const rp_room *room = rp_room_at(host, i);
        metrics.matches += rp_bout_is_live(room->bout);
        for (int seat = 0; seat < rp_seat_count(room); seat++) {
            metrics.players += room->seats[seat].peer != NULL;
        }
    }
    return metrics;
}
