// It goes round all spectators at a steady pace, which slows as the crowd grows: a write costs the
// same for one update or three. No socket is waited for. One that is full is tried again on the
// next round, and meanwhile its spectator holds nothing but an offset and one frame.
#include "http/gallery.h"

#include "http/bounds.h"
#include "http/source.h"
#include "http/websocket.h"
#include "sys/thread.h"

#include <stdatomic.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    FRAGMENT_SIZE = 1 << 16,
    FRAGMENTS_A_ROUND = 8,
    SPEAKERS_A_ROUND = 4096,
    TICK_SIZE = 4,
    SPECTATORS_A_MILLISECOND = 80
};

static const rp_time shortest_round = 20 * RP_MILLISECOND, longest_round = 200 * RP_MILLISECOND;
static const rp_time heartbeat_interval = 4 * RP_SECOND;

typedef struct spectator {
    rp_websocket socket;
    rp_source source;
    rp_account *account;
    size_t offset;         ///< Of the next byte to send.
    rp_feed_progress goal; ///< What the current or last message brings it to.
    rp_time last_frame_at;
    char id[RP_MATCH_ID_SIZE];
} spectator;

struct rp_gallery {
    pthread_t thread;
    rp_queue *arrivals; ///< Of spectator, and at last the gallery itself.
    rp_feed *feed;
    rp_limiter *limiter;
    int capacity;
    atomic_int count;
    _Atomic int64_t messages, shed;

    // The thread's own.
    rp_buffer spectators; ///< Of spectator *.
    int speakers;         ///< An epoll set of their sockets.
    int64_t publications; ///< The feed's count at the last round.
    bool unfinished;      ///< Another round is needed even if the feed has no news.
    rp_time last_round_at;
    rp_buffer payload;
    rp_framer *framer;
};

/// Sends the next frame that is due, if any. A message is a tick and then all the bytes that lead
/// up to it, in as many fragments as that takes. Returns whether another frame is due.
static bool send_frame(rp_gallery *gallery, spectator *self, rp_time now) {
    rp_buffer *payload = &gallery->payload;
    bool continues = self->offset < self->goal.size;
    size_t wanted =
        continues ? (size_t)rp_min(self->goal.size - self->offset, FRAGMENT_SIZE) : FRAGMENT_SIZE;
    if (self->goal.ended && !continues) {
        rp_websocket_close(&self->socket, gallery->framer, WSLAY_CODE_NORMAL_CLOSURE);
        return false;
    }
    size_t start = payload->size = continues ? 0 : TICK_SIZE;
    if (continues) rp_source_leave_feed(&self->source, self->id);
    rp_error error;
    if (!rp_source_read(&self->source, self->offset, wanted, payload, &error)) {
        rp_websocket_close(&self->socket, gallery->framer, WSLAY_CODE_INTERNAL_SERVER_ERROR);
        return false;
    }
    if (!continues) {
        rp_feed_progress progress = self->source.progress;
        bool news = payload->size > start || progress.tick != self->goal.tick || progress.ended;
        if (!news && now < self->last_frame_at + heartbeat_interval) return false;
        self->goal = progress;
        for (int i = 0; i < TICK_SIZE; i++) payload->data[i] = (uint8_t)(progress.tick >> 8 * i);
        atomic_fetch_add_explicit(&gallery->messages, 1, memory_order_relaxed);
    }
    self->offset += payload->size - start;
    self->last_frame_at = now;
    bool whole = self->offset >= self->goal.size;
    rp_websocket_send(&self->socket, gallery->framer,
                      continues ? WSLAY_CONTINUATION_FRAME : WSLAY_BINARY_FRAME, whole,
                      rp_buffer_bytes(payload));
    return !whole || self->goal.ended;
}

static void serve(rp_gallery *gallery, spectator *self, rp_time now) {
    rp_websocket *socket = &self->socket;
    rp_websocket_flush(socket);
    bool more = true;
    for (int i = 0; more && i < FRAGMENTS_A_ROUND && rp_websocket_is_ready(socket); i++) {
        more = send_frame(gallery, self, now);
    }
    gallery->unfinished |= more || socket->backlog.size;
    if (socket->state != RP_WEBSOCKET_GONE && now > self->last_frame_at + RP_PATIENCE) {
        socket->state = RP_WEBSOCKET_GONE;
        gallery->shed++;
    }
}

static void welcome(rp_gallery *gallery, spectator *self, rp_time now) {
    rp_buffer_append(&gallery->spectators, &self, sizeof self);
    struct epoll_event interest = {EPOLLIN, {self}};
    if (epoll_ctl(gallery->speakers, EPOLL_CTL_ADD, self->socket.descriptor, &interest) != 0) {
        self->socket.state = RP_WEBSOCKET_GONE;
    }
    serve(gallery, self, now);
}

static void dismiss(rp_gallery *gallery, spectator *self) {
    epoll_ctl(gallery->speakers, EPOLL_CTL_DEL, self->socket.descriptor, NULL);
    rp_websocket_free(&self->socket);
    rp_source_close(&self->source);
    rp_limiter_leave(gallery->limiter, self->account);
    free(self);
    gallery->count--;
}

/// Spectators send only pings and goodbyes.
static void listen_to_speakers(rp_gallery *gallery) {
    struct epoll_event ready[SPEAKERS_A_ROUND];
    int count = epoll_wait(gallery->speakers, ready, SPEAKERS_A_ROUND, 0);
    for (int i = 0; i < count; i++) rp_websocket_listen(&((spectator *)ready[i].data.ptr)->socket);
    gallery->unfinished |= count > 0;
}

static void go_round(rp_gallery *gallery, rp_time now) {
    int64_t publications = rp_feed_publications(gallery->feed);
    if (publications == gallery->publications && !gallery->unfinished &&
        now < gallery->last_round_at + RP_SECOND) {
        return;
    }
    gallery->publications = publications;
    gallery->unfinished = false;
    gallery->last_round_at = now;

    spectator **all = RP_ITEMS(spectator *, &gallery->spectators);
    size_t kept = 0;
    for (int i = 0, count = RP_LENGTH(spectator *, &gallery->spectators); i < count; i++) {
        // These arrive in the cache while the kernel sends.
        if (i + 2 < count) {
            rp_prefetch(all[i + 2], sizeof(spectator));
            __builtin_prefetch(all[i + 1]->source.live);
        }
        serve(gallery, all[i], now);
        if (all[i]->socket.state == RP_WEBSOCKET_GONE) {
            dismiss(gallery, all[i]);
        } else {
            all[kept++] = all[i];
        }
    }
    gallery->spectators.size = kept * sizeof *all;
}

static void *run(void *context) {
    rp_gallery *gallery = context;
    for (rp_time next_round = 0;;) {
        rp_time patience = gallery->spectators.size ? next_round - rp_now() : 3600 * RP_SECOND;
        void *arrival = rp_queue_pop(gallery->arrivals, patience);
        if (arrival == gallery) return NULL;
        rp_time now = rp_now();
        if (arrival) welcome(gallery, arrival, now);
        if (now < next_round) continue;
        listen_to_speakers(gallery);
        go_round(gallery, now);
        next_round = now + rp_clamp(gallery->count * RP_MILLISECOND / SPECTATORS_A_MILLISECOND,
                                    shortest_round, longest_round);
        // However long that took, those who have arrived get their turn.
        next_round = rp_max(next_round, rp_now() + shortest_round / 4);
    }
}

rp_gallery *rp_gallery_start(rp_feed *feed, rp_limiter *limiter, int capacity) {
    rp_gallery *gallery = RP_NEW(rp_gallery);
    gallery->arrivals = rp_queue_create();
    gallery->speakers = epoll_create1(EPOLL_CLOEXEC);
    gallery->feed = feed;
    gallery->limiter = limiter;
    gallery->capacity = capacity;
    gallery->framer = rp_framer_create();
    rp_buffer_extend(&gallery->payload, TICK_SIZE);
    gallery->thread = rp_thread_start(run, gallery);
    return gallery;
}

void rp_gallery_stop(rp_gallery *gallery) {
    rp_queue_push(gallery->arrivals, gallery);
    pthread_join(gallery->thread, NULL);
    for (int i = 0; i < RP_LENGTH(spectator *, &gallery->spectators); i++) {
        spectator *self = RP_ITEMS(spectator *, &gallery->spectators)[i];
        if (rp_websocket_is_ready(&self->socket)) {
            rp_websocket_close(&self->socket, gallery->framer, WSLAY_CODE_GOING_AWAY);
        }
        dismiss(gallery, self);
    }
    close(gallery->speakers);
    rp_queue_destroy(gallery->arrivals, NULL);
    rp_buffer_free(&gallery->spectators);
    rp_buffer_free(&gallery->payload);
    rp_framer_destroy(gallery->framer);
    free(gallery);
}

void rp_gallery_admit(rp_gallery *gallery, int socket, const char *id, rp_source source,
                      size_t offset, rp_account *account) {
    spectator arrival = {rp_websocket_of(socket), source, account, offset, .goal.tick = UINT32_MAX};
    rp_copy_text(arrival.id, sizeof arrival.id, id);
    gallery->count++;
    rp_queue_push(gallery->arrivals, rp_duplicate(&arrival, sizeof arrival));
}

rp_gallery_figures rp_gallery_figures_now(rp_gallery *gallery) {
    return (rp_gallery_figures){gallery->count, gallery->capacity, gallery->messages,
                                gallery->shed};
}
