#include "feed/feed.h"

#include "core/map.h"

#include <assert.h>
#include <pthread.h>

typedef struct live_log {
    char id[RP_MATCH_ID_SIZE];
    rp_buffer bytes;
    uint32_t tick;
    bool ended, withdrawn; ///< It has left the table then, and its last reader frees it.
    int readers, spectators;
} live_log;

struct rp_feed {
    pthread_mutex_t lock;
    rp_map logs;
    int64_t publications;
};

struct rp_feed_reader {
    rp_feed *feed;
    live_log *log;
    bool counted;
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
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

void rp_feed_publish(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    if (!match) {
        match = RP_NEW(live_log);
        rp_copy_text(match->id, sizeof match->id, id);
        rp_map_add(&feed->logs, match);
    }
    rp_buffer_append(&match->bytes, more.data, more.size);
    match->tick = tick;
    match->ended = ended;
    feed->publications++;
    if (ended) rp_map_remove(&feed->logs, id);
    if (ended && !match->readers) free_log(match);
    pthread_mutex_unlock(&feed->lock);
}

void rp_feed_withdraw(rp_feed *feed, const char *id) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    assert(match);
    match->withdrawn = true;
    feed->publications++;
    rp_map_remove(&feed->logs, id);
    if (!match->readers) free_log(match);
    pthread_mutex_unlock(&feed->lock);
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

static rp_feed_reader *open_reader(rp_feed *feed, const char *id, bool counted) {
    pthread_mutex_lock(&feed->lock);
    live_log *match = rp_map_find(&feed->logs, id);
    if (match) {
        match->readers++;
        match->spectators += counted;
    }
    pthread_mutex_unlock(&feed->lock);
    rp_feed_reader reader = {feed, match, counted};
    return match ? rp_duplicate(&reader, sizeof reader) : NULL;
}

rp_feed_reader *rp_feed_open(rp_feed *feed, const char *id) {
    return open_reader(feed, id, true);
}

rp_feed_reader *rp_feed_open_uncounted(rp_feed *feed, const char *id) {
    return open_reader(feed, id, false);
}

void rp_feed_close(rp_feed_reader *reader) {
    if (!reader) return;
    live_log *match = reader->log;
    pthread_mutex_lock(&reader->feed->lock);
    match->spectators -= reader->counted;
    if (--match->readers == 0 && (match->ended || match->withdrawn)) free_log(match);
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
    rp_bytes part = rp_bytes_up_to(rp_bytes_from(rp_buffer_bytes(&match->bytes), offset), max_size);
    rp_buffer_append(bytes, part.data, part.size);
    rp_feed_progress progress = {match->bytes.size, match->tick, match->ended, match->withdrawn};
    pthread_mutex_unlock(&reader->feed->lock);
    return progress;
}
