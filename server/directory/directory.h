// Where each room is. Every host lists its own rooms here, and sends a client on to the host that
// has the room they want. Safe from any thread, and never waits on I/O.
#pragma once

#include "net/room.h"
#include "sys/clock.h"

#include <jansson.h>

enum { RP_MAX_HOSTS = 64 }; ///< Of one server.

typedef struct rp_directory rp_directory;

/// For `host_count` hosts on consecutive ports from `first_port`.
rp_directory *rp_directory_create(int first_port, int host_count);
void rp_directory_destroy(rp_directory *directory);

/// A caster secret stays with its room's host. Lists have only this.
typedef struct rp_caster_hash {
    uint8_t bytes[16];
} rp_caster_hash;

rp_caster_hash rp_caster_hash_of(const char *secret);

typedef struct rp_listed_room {
    rp_room_summary summary; ///< With its code, even if that is not for showing.
    int port;
    int free_seats; ///< For a quick match.
    rp_caster_hash caster;
    char event[RP_EVENT_SIZE];
    int best_of, reserved_seats;
} rp_listed_room;

/// Adds a room, or replaces the one with its code. `players` are those with a seat in its match, or
/// with one held.
void rp_directory_put(rp_directory *directory, const rp_listed_room *room,
                      const char *const *players, int player_count);
void rp_directory_remove(rp_directory *directory, const char *code);

/// Keeps the lists from running ahead of a room's delay. They go on showing it, even once it is
/// removed, as playing `match_id`, or as gathering if that is "". NULL ends that. The match may be
/// private although the room no longer is.
void rp_directory_hold(rp_directory *directory, const char *code, const char *match_id,
                       bool is_private);

/// Says how many are playing or watching on a port, and how many it has `online`, private and
/// delayed rooms aside.
void rp_directory_set_load(rp_directory *directory, int port, int load, int online);
/// On this server, and in the other servers' listed rooms.
int rp_directory_online_count(rp_directory *directory);

/// Whether a quick join would take a seat in a room with these settings.
bool rp_room_suits(const rp_room_settings *offered, int free_seats, const rp_join *wanted);

// Each of these gives a place with port 0 if there is none.

rp_place rp_directory_find_code(rp_directory *directory, const char *code);
rp_place rp_directory_find_match(rp_directory *directory, const char *id);
/// A match of `game` on this server in which `name` has a seat.
rp_place rp_directory_find_player(rp_directory *directory, const char *game, const char *name);
/// A room on this server that suits a quick join.
rp_place rp_directory_find_suitable(rp_directory *directory, const rp_join *wanted);

/// Where `count` newcomers should go. It stays with one host until that is well past the least
/// loaded, so that those who come together meet.
rp_place rp_directory_find_space(rp_directory *directory, int count);

/// Appends the body of an RP_ROOMS message: what anyone may see, joinable rooms first.
void rp_directory_list(rp_directory *directory, rp_buffer *list);

/// The array of /api/rooms. With `all`, for an operator, it has private rooms and every code too.
json_t *rp_directory_json(rp_directory *directory, bool all);
/// Whether the room is open, or its host is lost and another may yet take it over.
bool rp_directory_has_room(rp_directory *directory, const char *code);
/// Any room, for one who knows its code; or NULL.
json_t *rp_directory_room_json(rp_directory *directory, const char *code);

// Servers in a cluster tell each other of their rooms on shards, each with a share of the codes, so
// that a change sends only a part of them.

enum { RP_DIRECTORY_SHARDS = 32, RP_SHARD_NAME_SIZE = 64 };

/// Appends one of this server's shards, unless `only_if_changed` and it is as it was last time.
/// `server` is the HOST:PORT at which players reach this one.
void rp_directory_write_shard(rp_directory *directory, int index, const char *server,
                              bool only_if_changed, rp_buffer *shard);

/// Takes another server's shard, in place of any that had its name. False if it is malformed.
bool rp_directory_read_shard(rp_directory *directory, const char *name, rp_bytes shard,
                             rp_time now);

/// Forgets the shards that were last read before `time`.
void rp_directory_drop_shards(rp_directory *directory, rp_time time);

// A shard's name is its server's node, a dot and a number. A server holds a lease on its rooms for
// as long as its shards keep coming. Once that ends, they leave the lists.

typedef enum rp_lease { RP_LEASE_UNKNOWN, RP_LEASE_HELD, RP_LEASE_ENDED } rp_lease;

rp_lease rp_directory_lease(rp_directory *directory, const char *node);
void rp_directory_end_lease(rp_directory *directory, const char *node);
/// Ends those of the servers from which nothing has been read since `time`.
void rp_directory_expire_leases(rp_directory *directory, rp_time time);

/// Grows whenever a lease begins or ends.
unsigned rp_directory_servers_version(const rp_directory *directory);

/// Appends the body of an RP_SERVERS message: the other servers that have a lease, if any do.
void rp_directory_list_servers(rp_directory *directory, rp_buffer *list);

enum { RP_RELAY_TOKEN_SIZE = 27 };

typedef struct rp_listed_server {
    char name[RP_SERVER_NAME_SIZE];
    /// Known only to the cluster's nodes, so it shows this server that one of them is speaking.
    char token[RP_RELAY_TOKEN_SIZE];
} rp_listed_server;

typedef struct rp_cast_room {
    char code[RP_ROOM_CODE_SIZE];
    char server[RP_SERVER_NAME_SIZE]; ///< As in rp_place.
} rp_cast_room;

/// Finds the room that has this caster secret, for as long as it is open or held.
bool rp_directory_find_caster(rp_directory *directory, rp_caster_hash caster, rp_cast_room *found);

/// Finds another server by its HOST:PORT, or with NULL the first that has a lease.
bool rp_directory_find_server(rp_directory *directory, const char *name, rp_listed_server *found);
/// Whether `token` is this server's own.
bool rp_directory_has_token(const rp_directory *directory, const char *token);
