// Hosts, each on its own thread and UDP port: all that the rest of the server sees of online play.
#pragma once

#include "host/host.h"
#include "links/web_hosts.h"

typedef struct rp_workers rp_workers;

/// Binds the ports from `port` up, or returns NULL with the cause. Nothing is served yet.
rp_workers *rp_workers_create(const rp_host_config *config, const char *address, int port,
                              rp_error *error);

/// The rooms of all the hosts.
rp_directory *rp_workers_directory(rp_workers *workers);

/// Before starting, and before the matches: takes up a room from the bytes of its last
/// RP_REQUEST_SAVE_ROOM. Its seats are held for 60 s.
void rp_workers_restore_room(rp_workers *workers, rp_bytes stored);

/// Where the web side hands over browsers' links.
const rp_web_hosts *rp_workers_web_hosts(const rp_workers *workers);

/// Before starting: takes up a match that was live when the server last stopped. `file` is its
/// stored bytes and `tick` how far it had got. It waits 60 s for a player, and then goes on by
/// further RP_REQUEST_APPENDs, or is closed as interrupted by one. On failure it is the caller's to
/// close.
bool rp_workers_resume(rp_workers *workers, rp_bytes file, uint32_t tick, rp_visibility visibility,
                       rp_error *error);

void rp_workers_start(rp_workers *workers);

/// Hands the archive what is unsent of each match, leaving them live, and ends the threads.
void rp_workers_stop(rp_workers *workers);

/// Once they have stopped: tells players and spectators to go to another host of the cluster.
void rp_workers_send_everyone_on(rp_workers *workers);

/// Call it once the archive will send no more replies.
void rp_workers_destroy(rp_workers *workers);

// Safe from any thread:

/// Refuses new matches, giving `reason`, until it is called with NULL. Running ones go on.
void rp_workers_refuse_matches(rp_workers *workers, const char *reason);

/// Disconnects whoever has logged in with `key`, and frees the seats that are held for them.
void rp_workers_expel(rp_workers *workers, const uint8_t key[RP_KEY_SIZE], const char *reason);

/// Has one host open an rp_new_room, as rp_wire_new_room() wrote it. It is listed in the directory
/// once it is stored. A host that cannot open it logs why.
void rp_workers_open_room(rp_workers *workers, rp_bytes encoded);

/// Sends a room's members away, and ends its match as abandoned.
void rp_workers_close_room(rp_workers *workers, const char *code);

/// To everyone who is connected.
void rp_workers_announce(rp_workers *workers, const char *text);

/// In the rooms. A match's log keeps the name that it began with.
void rp_workers_rename(rp_workers *workers, const char *old_name, const char *new_name);

/// Gives the host on `port`, or any if that is 0, a stored room and its rebuilt match. Either may
/// be missing.
void rp_workers_adopt(rp_workers *workers, int port, rp_bytes stored_room, rp_hosted_match *hosted);

/// Closes the rooms that have, or are playing, one of `names`, each of RP_MATCH_ID_SIZE bytes.
/// Their members go to another host. It waits until that is done, and fails if the hosts have
/// stopped.
bool rp_workers_evict(rp_workers *workers, rp_bytes names);

/// Fails if a host's ticks have stopped.
bool rp_workers_check_health(rp_workers *workers, rp_error *error);

rp_host_metrics rp_workers_metrics(rp_workers *workers);
