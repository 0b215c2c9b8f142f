// GET /api/matches/ID/live.
//
// One thread sends to every spectator in rounds, which come less often as the crowd grows: a write
// costs the same for one update or three. It never blocks. A full socket is tried again in the next
// round, and meanwhile its spectator holds only an offset and one frame.
#include "http/web_spectators.h"

#include "core/replay.h"
#include "feed/follower.h"
#include "http/caster.h"
#include "http/routes.h"
#include "http/upgrade.h"
#include "links/websocket.h"
#include "sys/thread.h"

#include <sys/epoll.h>
#include <unistd.h>

enum {
    FRAGMENT_SIZE = 1 << 16,
    FRAGMENTS_PER_ROUND = 8,
    READS_PER_ROUND = 4096,
    TICK_SIZE = 4,
    SPECTATORS_PER_MILLISECOND = 80
};

static const rp_time shortest_round = 20 * RP_MILLISECOND, longest_round = 200 * RP_MILLISECOND;
static const rp_time heartbeat_interval = 4 * RP_SECOND;

static const rp_time caster_check_interval = 250 * RP_MILLISECOND;

typedef struct caster_pass {
    rp_caster_hash hash;
    rp_time checked_at;
} caster_pass;

typedef struct spectator {
    rp_websocket socket;
    rp_replay_reader source;
    rp_address_usage *usage;
    rp_follower follower;
    rp_time last_frame_at;
    caster_pass *caster; ///< Or NULL.
} spectator;

struct rp_web_spectators {
    rp_thread thread;
    rp_queue *arrivals; ///< Of spectator, and then this struct itself, to stop the thread.
    rp_feed *feed;
    rp_directory *directory;
    rp_limiter *limiter;
    int capacity;
    atomic_int count;
    _Atomic int64_t messages, shed;

    // The thread's own.
    rp_buffer list;       ///< Of spectator *.
    int epoll;            ///< An epoll set of their sockets.
    int64_t publications; ///< The feed's count at the last round.
    bool unfinished;      ///< Another round is needed even if the feed has no news.
    rp_time last_round_at;
    rp_buffer payload;
    rp_framer *framer;
};

/// Whether the secret is still a room's. Finding that out goes through every room.
static bool is_still_caster(const rp_web_spectators *all, caster_pass *pass, rp_time now) {
    if (now < pass->checked_at + caster_check_interval) return true;
    pass->checked_at = now;
    return rp_directory_find_caster(all->directory, pass->hash, &(rp_cast_room){0});
}

/// Sends the next frame that is due, if any. Each update is one message: its tick, and then its
/// bytes in fragments. Returns whether another frame is due.
static bool send_frame(rp_web_spectators *all, spectator *self, rp_time now) {
    rp_follower *follower = &self->follower;
    if (rp_follower_is_done(follower)) {
        rp_websocket_close(&self->socket, all->framer, WSLAY_CODE_NORMAL_CLOSURE);
        return false;
    }
    if (self->caster && !is_still_caster(all, self->caster, now)) {
        rp_websocket_close(&self->socket, all->framer, WSLAY_CODE_POLICY_VIOLATION);
        return false;
    }
    rp_buffer *payload = &all->payload;
    bool first = !rp_follower_is_mid_update(follower);
    size_t start = payload->size = first ? TICK_SIZE : 0;
    rp_error error;
    if (!rp_replay_reader_read(&self->source, follower->offset,
                               rp_follower_limit(follower, FRAGMENT_SIZE), payload, &error)) {
        rp_websocket_close(&self->socket, all->framer, WSLAY_CODE_INTERNAL_SERVER_ERROR);
        return false;
    }
    if (self->source.progress.stale) return false;
    bool news = rp_follower_advance(follower, payload->size - start, self->source.progress);
    if (first) {
        if (!news && now < self->last_frame_at + heartbeat_interval) return false;
        for (int i = 0; i < TICK_SIZE; i++) payload->data[i] = follower->update.tick >> 8 * i;
        atomic_fetch_add_explicit(&all->messages, 1, memory_order_relaxed);
    }
    self->last_frame_at = now;
    bool last = !rp_follower_is_mid_update(follower);
    rp_websocket_send(&self->socket, all->framer,
                      first ? WSLAY_BINARY_FRAME : WSLAY_CONTINUATION_FRAME, last,
                      rp_buffer_bytes(payload));
    return !last || follower->update.ended;
}

static void update_spectator(rp_web_spectators *all, spectator *self, rp_time now) {
    rp_websocket *socket = &self->socket;
    rp_websocket_flush(socket);
    bool more = true;
    for (int i = 0; more && i < FRAGMENTS_PER_ROUND && rp_websocket_is_ready(socket); i++) {
        more = send_frame(all, self, now);
    }
    all->unfinished |= more || socket->backlog.size;
    if (socket->state != RP_WEBSOCKET_GONE && now > self->last_frame_at + RP_HTTP_TIMEOUT) {
        socket->state = RP_WEBSOCKET_GONE;
        all->shed++;
    }
}

static void add_spectator(rp_web_spectators *all, spectator *self, rp_time now) {
    rp_buffer_append(&all->list, &self, sizeof self);
    self->last_frame_at = now;
    struct epoll_event interest = {EPOLLIN, {self}};
    if (epoll_ctl(all->epoll, EPOLL_CTL_ADD, self->socket.descriptor, &interest) != 0) {
        self->socket.state = RP_WEBSOCKET_GONE;
    }
    update_spectator(all, self, now);
}

static void free_spectator(rp_web_spectators *all, spectator *self) {
    epoll_ctl(all->epoll, EPOLL_CTL_DEL, self->socket.descriptor, NULL);
    rp_websocket_free(&self->socket);
    rp_replay_reader_close(&self->source);
    rp_limiter_leave(all->limiter, self->usage);
    free(self->caster);
    free(self);
    all->count--;
}

/// Spectators send only pings and close frames.
static void receive_frames(rp_web_spectators *all) {
    // The backlog may hold the largest frame, and some pongs.
    static const rp_websocket_receiver ignoring = {1024, FRAGMENT_SIZE + (16 << 10)};
    struct epoll_event ready[READS_PER_ROUND];
    int count = epoll_wait(all->epoll, ready, READS_PER_ROUND, 0);
    for (int i = 0; i < count; i++) {
        rp_websocket_receive(&((spectator *)ready[i].data.ptr)->socket, &ignoring);
    }
    all->unfinished |= count > 0;
}

static void send_round(rp_web_spectators *all, rp_time now) {
    int64_t publications = rp_feed_publications(all->feed);
    if (publications == all->publications && !all->unfinished &&
        now < all->last_round_at + RP_SECOND) {
        return;
    }
    all->publications = publications;
    all->unfinished = false;
    all->last_round_at = now;

    spectator **list = RP_ITEMS(spectator *, &all->list);
    size_t kept = 0;
    for (int i = 0, count = RP_LENGTH(spectator *, &all->list); i < count; i++) {
        // Prefetch the next spectators while the kernel sends to this one.
        if (i + 2 < count) {
            rp_prefetch(list[i + 2], sizeof(spectator));
            __builtin_prefetch(list[i + 1]->source.live);
        }
        update_spectator(all, list[i], now);
        if (list[i]->socket.state == RP_WEBSOCKET_GONE) {
            free_spectator(all, list[i]);
        } else {
            list[kept++] = list[i];
        }
    }
    all->list.size = kept * sizeof *list;
}

static void *run(void *context) {
    rp_web_spectators *all = context;
    for (rp_time next_round = 0;;) {
        rp_time timeout = all->list.size ? next_round - rp_now() : 3600 * RP_SECOND;
        void *arrival = rp_queue_pop(all->arrivals, timeout);
        if (arrival == all) return NULL;
        rp_time now = rp_now();
        if (arrival) add_spectator(all, arrival, now);
        if (now < next_round) continue;
        receive_frames(all);
        send_round(all, now);
        next_round = now + rp_clamp(all->count * RP_MILLISECOND / SPECTATORS_PER_MILLISECOND,
                                    shortest_round, longest_round);
        // Even after a slow round, leave time to take in new spectators.
        next_round = rp_max(next_round, rp_now() + shortest_round / 4);
    }
}

rp_web_spectators *rp_web_spectators_start(const rp_http_config *config, rp_limiter *limiter,
                                           int capacity) {
    rp_web_spectators *all = RP_NEW(rp_web_spectators);
    *all = (rp_web_spectators){
        .arrivals = rp_queue_create(), config->feed, config->directory, limiter, capacity};
    all->epoll = epoll_create1(EPOLL_CLOEXEC);
    all->framer = rp_framer_create();
    rp_buffer_extend(&all->payload, TICK_SIZE);
    all->thread = rp_thread_start(run, all);
    return all;
}

void rp_web_spectators_stop(rp_web_spectators *all) {
    rp_queue_push(all->arrivals, all);
    rp_thread_join(all->thread);
    for (int i = 0; i < RP_LENGTH(spectator *, &all->list); i++) {
        spectator *self = RP_ITEMS(spectator *, &all->list)[i];
        if (rp_websocket_is_ready(&self->socket)) {
            rp_websocket_close(&self->socket, all->framer, WSLAY_CODE_GOING_AWAY);
        }
        free_spectator(all, self);
    }
    close(all->epoll);
    rp_queue_destroy(all->arrivals, NULL);
    rp_buffer_free(&all->list);
    rp_buffer_free(&all->payload);
    rp_framer_destroy(all->framer);
    free(all);
}

int rp_web_spectators_count(const rp_web_spectators *all) {
    return all->count;
}

void rp_web_spectators_print_metrics(rp_web_spectators *all, rp_buffer *text) {
    rp_print_metric(text, "web_spectators", "Open WebSockets.", all->count);
    rp_print_metric(text, "web_messages_total", "Messages sent to them.", all->messages);
    rp_print_metric(text, "web_spectators_shed_total", "Those cut off for not reading.", all->shed);
}

// The handshake, on libmicrohttpd's threads.

static void hand_over(rp_http_request *request, int socket) {
    // No match has this tick, so the first message is always sent.
    spectator arrival = {rp_websocket_of(socket),
                         request->stream,
                         request->usage,
                         {request->stream_offset, .update.tick = UINT32_MAX}};
    if (request->is_cast)
        arrival.caster = rp_duplicate(&(caster_pass){request->caster}, sizeof(caster_pass));
    request->http->spectators->count++;
    rp_queue_push(request->http->spectators->arrivals, rp_duplicate(&arrival, sizeof arrival));
    request->stream = (rp_replay_reader){0};
    request->usage = NULL;
}

void rp_get_live_stream(rp_http_request *request) {
    rp_parameters parameters = rp_http_parameters(request);
    int64_t offset = 0, preview = 0;
    rp_caster caster;
    rp_parameter_integer(&parameters, "from", 0, RP_MAX_REPLAY_SIZE, &offset);
    rp_parameter_integer(&parameters, "preview", 0, 1, &preview);
    if (!rp_http_find_caster(request, &parameters, &caster) ||
        !rp_http_check_parameters(request, &parameters)) {
        return;
    }
    rp_archive *archive = request->http->config.archive;
    rp_error error;
    char room[RP_ROOM_CODE_SIZE] = "";
    if (caster.room[0]) rp_archive_room_of(archive, request->name, room, &error);
    request->is_cast = room[0] && strcmp(room, caster.room) == 0;
    // The room's host may have a new match that this node has not heard of.
    if (caster.is_elsewhere && (request->is_cast || !room[0]) && rp_is_match_id(request->name)) {
        snprintf(request->relay_target, sizeof request->relay_target,
                 "/api/matches/%.*s/live?from=%d&caster=%s", RP_MATCH_ID_LENGTH, request->name,
                 (int)offset, caster.secret.text);
        rp_http_relay(request);
        return;
    }
    if (!rp_http_found(
            request,
            rp_replay_reader_open(&request->stream, archive, request->name, !preview, &error),
            &error)) {
        return;
    }
    if (request->is_cast) {
        request->caster = rp_caster_hash_of(caster.secret.text);
        rp_replay_reader_skip_delay(&request->stream);
    }
    const rp_web_spectators *all = request->http->spectators;
    request->stream_offset = (size_t)offset;
    if (request->stream_offset > request->stream.progress.size && !request->stream.progress.stale) {
        rp_respond_error(request, MHD_HTTP_BAD_REQUEST,
                         "the parameter from is past the replay's %zu bytes",
                         request->stream.progress.size);
    } else if (all->count >= all->capacity) {
        rp_respond_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server has its limit of %d spectators", all->capacity);
    } else {
        rp_http_upgrade(request, hand_over);
    }
}
