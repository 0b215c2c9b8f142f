// What the writer does for a host of a cluster. It passes each commit on, to be stored in NATS too.
// Another host can take a match up from there, and go on from the last commit that arrived. So
// until its commit is confirmed, a step of a shared match is shown to nobody.
#pragma once

#include "archive/archive.h"
#include "archive/live.h"
#include "core/wire.h"

#include <stdatomic.h>

typedef enum rp_entry_kind {
    RP_ENTRY_MATCH, ///< More of a match. `about`, unless it is empty, is its row of `live` as JSON.
    RP_ENTRY_ROOM,  ///< A room's stored bytes. `about` is its members' keys.
    RP_ENTRY_GONE,  ///< The room has closed, or the match is in the cluster's archive.
    RP_ENTRY_TAKEN, ///< By another host, which wrote this.
} rp_entry_kind;

/// A change to one match or room.
typedef struct rp_entry {
    rp_entry_kind kind;
    char name[RP_MATCH_ID_SIZE]; ///< The match's id, or the room's code.
    uint64_t offset;
    rp_bytes bytes;
    bool is_latest; ///< Its bytes end where the host's do. Only then does the rest count.
    uint32_t tick;
    bool has_ended;
    rp_bytes about;
    char room[RP_ROOM_CODE_SIZE]; ///< With `about`.
} rp_entry;

void rp_wire_entry(rp_wire *wire, rp_entry *entry);

/// Appends an entry that has only a name.
void rp_entry_add_mark(rp_buffer *entries, rp_entry_kind kind, const char *name);

typedef struct rp_commit {
    rp_time at; ///< It has all that the writer had been sent by then; or 0.
    rp_buffer entries;
} rp_commit;

void rp_commit_free(void *item);

/// Where the writer and the cluster meet.
typedef struct rp_sharing {
    rp_queue *commits;            ///< Of rp_commit.
    atomic_bool connected;        ///< A match that begins while it is not stays this host's alone.
    _Atomic rp_time committed_at; ///< Of the last commit that was queued.
    _Atomic rp_time confirmed_at; ///< Of the last that NATS has.
} rp_sharing;

/// Call it before the archive starts.
void rp_archive_share(rp_archive *archive, rp_sharing *sharing);

// For the writer:

/// As rp_live_add_step(), once the step is confirmed. Set the match's `ending` before its last.
void rp_sharing_add_step(rp_live_match *match, rp_step step, rp_time now);

/// Adds the steps that have been confirmed since the last call. Returns whether there were any.
bool rp_sharing_confirm(rp_archive *archive, rp_time now);

/// Appends the entry for an RP_REQUEST_SAVE_ROOM.
void rp_sharing_note_room(rp_live *live, const rp_request *request, rp_buffer *entries);

/// Queues what has just been committed, followed by `rooms`, which it empties. `folded` says that
/// each match's row was written.
void rp_sharing_send(rp_archive *archive, bool folded, rp_buffer *rooms, rp_time now);

/// Keeps a match's steps from growing in number for as long as NATS is down.
void rp_sharing_merge_steps(rp_live_match *match);
