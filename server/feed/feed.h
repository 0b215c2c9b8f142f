// What anyone but a match's own players may see of the live matches: their committed replay bytes,
// once any spectator delay has passed. The archive publishes; spectators' connections read.
// Bytes that are still behind the delay are held here too, for the room's casters.
// Safe from any thread, and never waits on I/O.
#pragma once

#include "core/header.h"
#include "sys/clock.h"

typedef struct rp_feed rp_feed;

rp_feed *rp_feed_create(void);
/// Close its readers first.
void rp_feed_destroy(rp_feed *feed);

/// Adds bytes to a match, which its first call opens. `tick` is how far the bytes now play.
void rp_feed_publish(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended);

/// The first half of publishing, after which only casters can read the bytes.
void rp_feed_hold(rp_feed *feed, const char *id, rp_bytes more, uint32_t tick, bool ended);
/// The second half: anyone may now read the match's first `size` bytes.
void rp_feed_release(rp_feed *feed, const char *id, size_t size, uint32_t tick, bool ended);

/// What tells a spectator why they wait, as in core/waiting.h.
typedef struct rp_feed_timing {
    int delay_seconds;
    rp_time moves_at; ///< The feed sets it whenever the tick advances.
} rp_feed_timing;

void rp_feed_set_timing(rp_feed *feed, const char *id, rp_feed_timing timing);
/// Zero if the match is not live.
rp_feed_timing rp_feed_timing_of(rp_feed *feed, const char *id);

/// Takes a match out before its end.
void rp_feed_withdraw(rp_feed *feed, const char *id);

// A web node has a match's latest bytes only while someone there reads them. Otherwise its log is
// stale, until more is published.

void rp_feed_add_stale(rp_feed *feed, const char *id);
/// Fails, and does nothing, if the match has a reader.
bool rp_feed_make_stale(rp_feed *feed, const char *id);
/// The ids of the stale matches that have been opened since the last call, as rp_feed_list() has
/// them.
rp_buffer rp_feed_take_wanted(rp_feed *feed);

/// Appends the id of each match, in RP_MATCH_ID_SIZE bytes.
void rp_feed_list(rp_feed *feed, rp_buffer *ids);

/// How many times anything has been published. While it stays the same, no reader has news.
int64_t rp_feed_publications(rp_feed *feed);

/// Keeps a match readable, after its end too, and counts as one of its spectators.
typedef struct rp_feed_reader rp_feed_reader;

/// NULL if the match is not live; the archive has it then, if it exists.
rp_feed_reader *rp_feed_open(rp_feed *feed, const char *id);
/// The same for a download, which is no spectator.
rp_feed_reader *rp_feed_open_uncounted(rp_feed *feed, const char *id);
/// The same for a caster, who reads what is held too. Counted, their leaving would betray the end.
rp_feed_reader *rp_feed_open_ahead(rp_feed *feed, const char *id);
/// Safe on NULL.
void rp_feed_close(rp_feed_reader *reader);

int rp_feed_spectators(rp_feed *feed, const char *id);

typedef struct rp_feed_progress {
    size_t size;   ///< Of all the match's bytes so far.
    uint32_t tick; ///< How far those play.
    bool ended;
    bool withdrawn; ///< It has not ended, but no more will come to this reader.
    bool stale;
} rp_feed_progress;

/// Appends to `bytes` up to `max_size` of the match's, from `offset`.
rp_feed_progress rp_feed_read(rp_feed_reader *reader, size_t offset, size_t max_size,
                              rp_buffer *bytes);
