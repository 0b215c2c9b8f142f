// The server's side of online play: rooms, seats and the authoritative tick. It has no thread or
// socket of its own and is told the time, so a test can run it over a simulated network.
#pragma once

#include "directory/directory.h"
#include "feed/feed.h"
#include "model/rating.h"
#include "model/requests.h"
#include "net/network.h"
#include "sys/library.h"

enum { RP_LATENESS_BUCKETS = 12, RP_MAX_WORKERS = RP_MAX_HOSTS };

typedef struct rp_host_config {
    const rp_library *library; ///< New rooms play the newest version of a game.
    rp_queue *archive;         ///< Takes rp_request.
    rp_queue *fetches;         ///< Takes those that are fetches.
    rp_feed *feed;
    uint8_t seed[RP_KEY_SIZE]; ///< The secret that the server's key is made from.
    const char *public_url;    ///< Or NULL.
    int max_per_address;       ///< Connections from one address to one host; 0 for no limits.
    int worker_count;          ///< Hosts, each with a thread and the next port; 0 selects 1.
    rp_rating_source ratings;
    const char *ticket_secret; ///< Or NULL to take no tickets.
    bool tickets_only;
    rp_queue *takeovers; ///< Takes RP_REQUEST_TAKE_OVER; NULL outside a cluster.
} rp_host_config;

typedef struct rp_host_metrics {
    int64_t rooms, matches, players, spectators;        ///< Now.
    int64_t inputs, late_inputs, desyncs, bad_messages; ///< Since the start.
    /// Bucket n counts ticks that began at most 125 << n microseconds late; the last, all the rest.
    int64_t tick_lateness[RP_LATENESS_BUCKETS];
    rp_time tick_lateness_sum;
} rp_host_metrics;

typedef struct rp_host rp_host;
typedef struct rp_hosted_match rp_hosted_match;

/// Takes over `network`. `real_time` says that the times it will be given are from rp_now().
rp_host *rp_host_create(const rp_host_config *config, rp_directory *directory, int port,
                        rp_network *network, bool real_time);
void rp_host_destroy(rp_host *host);

/// Takes in what has arrived, plays the ticks that are due and sends what follows from them.
/// Returns when it should next be called, or 0 if not until a datagram arrives.
rp_time rp_host_update(rp_host *host, rp_time now);

/// Hands the archive what is unsent of each match.
void rp_host_save(rp_host *host);

/// Whether a room that it has restored was playing this match.
bool rp_host_awaits_match(const rp_host *host, const char *id);

/// Runs a match's log again up to `tick`, on any thread that is guarded. NULL if its game cannot.
rp_hosted_match *rp_hosted_match_rebuild(const rp_library *library, rp_bytes file, uint32_t tick,
                                         rp_error *error);
void rp_hosted_match_free(rp_hosted_match *hosted);

// As the functions of these names in workers.h:
void rp_host_adopt(rp_host *host, rp_bytes stored_room, rp_hosted_match *hosted);
void rp_host_evict(rp_host *host, rp_bytes names);
void rp_host_send_everyone_on(rp_host *host);
bool rp_host_resume(rp_host *host, rp_bytes file, uint32_t tick, rp_visibility visibility,
                    rp_error *error);
void rp_host_refuse_matches(rp_host *host, const char *reason);
void rp_host_restore_room(rp_host *host, rp_bytes stored);
void rp_host_expel(rp_host *host, const uint8_t key[RP_KEY_SIZE], const char *reason);
void rp_host_open_room(rp_host *host, rp_bytes encoded);
void rp_host_close_room(rp_host *host, const char *code);
void rp_host_announce(rp_host *host, const char *text);
void rp_host_rename(rp_host *host, const char *old_name, const char *new_name);
rp_host_metrics rp_host_metrics_of(const rp_host *host);
