// Hosts, each on its own thread and UDP port: all that the rest of the server sees of online play.
#pragma once

#include "host/host.h"

typedef struct rp_worker rp_worker;

/// Binds the ports from `port` up, or returns NULL with the cause. Nothing is served yet.
rp_worker *rp_worker_create(const rp_host_config *config, const char *address, int port,
                            rp_error *error);

/// The rooms of all the hosts.
rp_directory *rp_worker_directory(rp_worker *worker);

/// Before starting: takes up a match that was live when the server last stopped. `file` is its
/// stored bytes and `tick` how far it had got. It waits 60 s for a player, and then goes on by
/// further RP_REQUEST_APPENDs, or is closed as interrupted by one. On failure it is the caller's to
/// close.
bool rp_worker_resume(rp_worker *worker, rp_bytes file, uint32_t tick, rp_listing listing,
                      rp_error *error);

void rp_worker_start(rp_worker *worker);

/// Hands the archive what is unsent of each match, leaving them live, and ends the thread.
void rp_worker_stop(rp_worker *worker);

/// Call it once the archive will send no more replies.
void rp_worker_destroy(rp_worker *worker);

// Safe from any thread:

/// Refuses new matches, giving `reason`, until it is called with NULL. Running ones go on.
void rp_worker_refuse_matches(rp_worker *worker, const char *reason);

/// Disconnects whoever plays under `name`.
void rp_worker_expel(rp_worker *worker, const char *name);

rp_host_metrics rp_worker_metrics(rp_worker *worker);
