#include "feed/feed.h"

#include "core/map.h"

#include <assert.h>
#include <pthread.h>

typedef struct live_log {
    char id[RP_MATCH_ID_SIZE];
    rp_buffer bytes;
    /// Once it has ended or is withdrawn, it has left the table, and its last reader frees it.
    rp_feed_progress released;
    rp_feed_progress held;
    rp_feed_timing timing;
    bool wanted; ///< It has been opened since it went stale.
    int readers, spectators;
} live_log;

struct rp_feed {
    pthread_mutex_t lock;
    rp_map logs;
    rp_buffer wanted;
    int64_t publications;
};

struct rp_feed_reader {
    rp_feed *feed;
    live_log *log;
    bool counted, ahead;
};

rp_feed *rp_feed_create(void) {
    rp_feed *feed = RP_NEW(rp_feed);
    pthread_mutex_init(&feed->lock, NULL);
    return feed;
}

static void free_log(live_log *match) {
    rp_buffer_free(&match->bytes);
    free(match);
}

void rp_feed_destroy(rp_feed *feed) {
    if (!feed) return;
    for (int i = 0; i < feed->logs.count; i++) free_log(rp_map_at(&feed->logs, i));
    rp_map_free(&feed->logs);
    rp_buffer_free(&feed->wanted);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

static live_log *hold(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended) {
    live_log *match = rp_map_find(&feed->logs, id);
    if (!match) {
        match = RP_NEW(live_log);
        rp_copy_text(match->id, sizeof match->id, id);
        match->timing.moves_at = rp_now();
        rp_map_add(&feed->logs, match);
    }
    rp_buffer_append(&match->bytes, more.data, more.size);
    match->held = (rp_feed_progress){match->bytes.size, tick, ended};
    feed->publications++;
    return match;
}

static void release(rp_feed *feed, live_log *match, rp_feed_progress progress) {
    assert(match && progress.size <= match->bytes.size);
    if (progress.tick > match->released.tick) match->timing.moves_at = rp_now();
    match->released = progress;
    feed->publications++;
    if (progress.ended) rp_map_remove(&feed->logs, match->id);
    if (progress.ended && !match->readers) free_log(match);
}

void rp_feed_publish(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = hold(feed, id, more, tick, ended);
    release(feed, match, match->held);
    pthread_mutex_unlock(&feed->lock);
}

void rp_feed_hold(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended) {
    pthread_mutex_lock(&feed->lock);
    hold(feed, id, more, tick, ended);
    pthread_mutex_unlock(&feed->lock);
}

void rp_feed_release(rp_feed *feed, const char *id, size_t size, uint32_t tick, bool ended) {
    pthread_mutex_lock(&feed->lock);
    release(feed, rp_map_find(&feed->logs, id), (rp_feed_progress){size, tick, ended});
    pthread_mutex_unlock(&feed->lock);
}

void rp_feed_set_timing(rp_feed *feed, const char *id, rp_feed_timing timing) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    if (match) match->timing = timing;
    pthread_mutex_unlock(&feed->lock);
}

rp_feed_timing rp_feed_timing_of(rp_feed *feed, const char *id) {
    pthread_mutex_lock(&feed->lock);
    const live_log *match = rp_map_find(&feed->logs, id);
    const rp_feed_timing timing = match ? match->timing : (rp_feed_timing){0};
    pthread_mutex_unlock(&feed->lock);
    return timing;
}

void rp_feed_withdraw(rp_feed *feed, const char *id) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    assert(match);
    match->released.withdrawn = match->held.withdrawn = true;
    feed->publications++;
    rp_map_remove(&feed->logs, id);
    if (!match->readers) free_log(match);
    pthread_mutex_unlock(&feed->lock);
}

void rp_feed_add_stale(rp_feed *feed, const char *id) {
    live_log *match = RP_NEW(live_log);
    rp_copy_text(match->id, sizeof match->id, id);
    match->released.stale = true;
    pthread_mutex_lock(&feed->lock);
    rp_map_add(&feed->logs, match);
    pthread_mutex_unlock(&feed->lock);
}

bool rp_feed_make_stale(rp_feed *feed, const char *id) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    const bool is_read = match && match->readers;
    if (match && !is_read) {
        match->released.stale = true;
        match->wanted = false;
    }
    pthread_mutex_unlock(&feed->lock);
    return !is_read;
}

rp_buffer rp_feed_take_wanted(rp_feed *feed) {
    pthread_mutex_lock(&feed->lock);
    const rp_buffer ids = feed->wanted;
    feed->wanted = (rp_buffer){0};
    pthread_mutex_unlock(&feed->lock);
    return ids;
}

void rp_feed_list(rp_feed *feed, rp_buffer *ids) {
    pthread_mutex_lock(&feed->lock);
    for (int i = 0; i < feed->logs.count; i++) {
        rp_buffer_append(ids, rp_map_at(&feed->logs, i), RP_MATCH_ID_SIZE);
    }
    pthread_mutex_unlock(&feed->lock);
}

int64_t rp_feed_publications(rp_feed *feed) {
    pthread_mutex_lock(&feed->lock);
    int64_t count = feed->publications;
    pthread_mutex_unlock(&feed->lock);
    return count;
}

static rp_feed_reader *open_reader(rp_feed *feed, const char *id, bool counted, bool ahead) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    if (match) {
        if (match->released.stale && !match->wanted)
            rp_buffer_append(&feed->wanted, match->id, sizeof match->id);
        match->wanted |= match->released.stale;
        match->readers++;
        match->spectators += counted;
    }
    pthread_mutex_unlock(&feed->lock);
    rp_feed_reader reader = {feed, match, counted, ahead};
    return match ? rp_duplicate(&reader, sizeof reader) : NULL;
}

rp_feed_reader *rp_feed_open(rp_feed *feed, const char *id) {
    return open_reader(feed, id, true, false);
}

rp_feed_reader *rp_feed_open_uncounted(rp_feed *feed, const char *id) {
    return open_reader(feed, id, false, false);
}

rp_feed_reader *rp_feed_open_ahead(rp_feed *feed, const char *id) {
    return open_reader(feed, id, false, true);
}

void rp_feed_close(rp_feed_reader *reader) {
    if (!reader) return;
    live_log *match = reader->log;
    pthread_mutex_lock(&reader->feed->lock);
    match->spectators -= reader->counted;
    if (--match->readers == 0 && (match->released.ended || match->released.withdrawn)) {
        free_log(match);
    }
    pthread_mutex_unlock(&reader->feed->lock);
    free(reader);
}

int rp_feed_spectators(rp_feed *feed, const char *id) {
    pthread_mutex_lock(&feed->lock);
    const live_log *match = rp_map_find(&feed->logs, id);
    int count = match ? match->spectators : 0;
    pthread_mutex_unlock(&feed->lock);
    return count;
}

rp_feed_progress rp_feed_read(rp_feed_reader *reader, size_t offset, size_t max_size,
                              rp_buffer *bytes) {
    const live_log *match = reader->log;
    pthread_mutex_lock(&reader->feed->lock);
    const rp_feed_progress progress = reader->ahead ? match->held : match->released;
    const rp_bytes readable = rp_bytes_up_to(rp_buffer_bytes(&match->bytes), progress.size);
    rp_bytes part = rp_bytes_up_to(rp_bytes_from(readable, offset), max_size);
    rp_buffer_append(bytes, part.data, part.size);
    pthread_mutex_unlock(&reader->feed->lock);
    return progress;
}
