// Replication: reading this archive's changes, and storing those of others, by any transport.
// Safe from any thread.
#pragma once

#include "archive/archive.h"

enum { RP_ITEM_NAME_SIZE = 1024 }; ///< Folding can make a player's name eleven times as long.

/// The unit of replication:
///
///     kind     name          about                       bytes
///     build    its hash      {}                          its WebAssembly
///     game version  GAME.VERSION  its object in /api/games
///     match    its id        {object, digest}            its replay
///     name     folded        {name, owner, banned, stamp}
typedef struct rp_item {
    char kind[8];
    char name[RP_ITEM_NAME_SIZE];
    json_t *about; ///< NULL for a match that is deleted, or a name that was never heard of.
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

/// Fills a zeroed item with the subject of the first change after `*number`, as it now stands, and
/// moves the number on. It looks at either names or the rest. The kind stays "" if there is none.
bool rp_replication_next(rp_archive *archive, bool names, int64_t *number, rp_item *item,
                         rp_error *error);

/// Fills in an item that has its kind and name.
bool rp_replication_read(rp_archive *archive, rp_item *item, rp_error *error);

/// Appends a live match's object as it is shown, if it is still live.
void rp_replication_live_object(rp_archive *archive, const char *id, rp_buffer *text);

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

/// Before the archive starts: claims on names that are nobody's here go to `cluster_claims`, which
/// must answer each.
void rp_replication_refer_claims(rp_archive *archive, rp_queue *cluster_claims);

/// Whether a claim's names are all its key's. If not, `refusal` says why, or is "" if some are
/// free.
bool rp_replication_owns(rp_archive *archive, const rp_request *claim, rp_error *refusal);
