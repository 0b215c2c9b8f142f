// Replication: reading this archive's changes, and storing those of others, by any transport.
// Safe from any thread.
#pragma once

#include "archive/archive.h"

enum { RP_ITEM_NAME_SIZE = 128 };

/// The unit of replication:
///
///     kind     name          about                       bytes
///     build    its hash      {}                          its WebAssembly
///     edition  GAME.VERSION  its object in /api/games
///     match    its id        {object, digest}            its replay
///     ruling   ID.RULING     {}
///     outcome  any           {rows} of that table
///     token    its hash      {name, made_at, revokes}
///     player   their id      their record
typedef struct rp_item {
    char kind[8];
    char name[RP_ITEM_NAME_SIZE];
    json_t *about; ///< NULL for a match that is deleted.
    rp_buffer bytes;
} rp_item;

void rp_item_free(rp_item *item);

typedef struct rp_membership {
    bool has_joined;
    bool has_live_matches;
} rp_membership;

bool rp_replication_membership(rp_archive *archive, rp_membership *membership, rp_error *error);

/// From now on the database notes its changes, beginning with all that it holds.
bool rp_replication_join(rp_archive *archive, rp_error *error);

typedef enum rp_share_scope { RP_SHARE_PLAYERS = 1, RP_SHARE_ITEMS } rp_share_scope;

/// Notes all its players, or all the rest that it holds, as this node's changes.
bool rp_replication_share(rp_archive *archive, rp_share_scope what, rp_error *error);

/// Fills a zeroed item with the subject of the first change after `*number`, as it now stands, and
/// moves the number on. It looks at either players or the rest. The kind stays "" if there is none.
/// Of a player it gives only the id.
bool rp_replication_next(rp_archive *archive, bool players, int64_t *number, rp_item *item,
                         rp_error *error);

/// Whether a match has ended here, or was deleted.
bool rp_replication_has_had(rp_archive *archive, const char *id);

/// Makes an RP_REQUEST_DROP, and waits for a while for its answer on `replies`.
bool rp_replication_drop(rp_archive *archive, rp_bytes names, rp_queue *replies);

/// The last message that a reader took from its stream. Zeroed, it has taken none.
typedef struct rp_position {
    const char *reader;
    int64_t sequence, stored_at;
} rp_position;

/// Fills in a position that has its reader.
bool rp_replication_position(rp_archive *archive, rp_position *position, rp_error *error);

/// Stores items and the position after them, in one transaction. An item that is known or outdated
/// changes nothing. Without a position they count as this node's own changes.
bool rp_replication_take(rp_archive *archive, const rp_item *items, int count,
                         const rp_position *position, rp_error *error);
