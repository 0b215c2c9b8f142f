// A host's journal: its live matches and its rooms, on a subject of its own in JetStream. A message
// has the entries (archive/sharing.h) of one commit, so their number grows with hosts, not matches.
//
// Whoever writes to a journal names the message that theirs must follow. That is the one thing that
// keeps a match to one history. Another host takes a room by appending a message that says so. The
// old host's next message is then refused, until it has read that one and let the room go.
#pragma once

#include "archive/sharing.h"
#include "cluster/task.h"

/// A match or a room, as its entries have left it.
typedef struct rp_copy {
    char name[RP_MATCH_ID_SIZE];
    char room[RP_ROOM_CODE_SIZE]; ///< A room's own code, or that of a match's room.
    rp_entry_kind kind;
    rp_buffer bytes, about;
    size_t whole_size; ///< How many of the bytes go with `tick`. Until some do, it is of no use.
    uint32_t tick;
    bool has_ended;

    // Only in a host's copy of what it writes:
    uint32_t first_tick; ///< When this process first had it.
    size_t sent;
    bool has_news, has_new_about;
    uint64_t first_sequence; ///< No message before this one is needed for it.
    uint64_t first_position; ///< How many bytes the host had written by then.
} rp_copy;

/// Set the subject and a random author, and zero the rest.
typedef struct rp_journal {
    char subject[sizeof RP_JOURNAL_PREFIX + RP_NODE_ID_SIZE];
    uint64_t author;        ///< Marks the messages that are written through this struct.
    uint64_t sequence;      ///< Of the last message that was read or written.
    uint64_t host_sequence; ///< Of the last that its own host wrote.
    rp_map copies;
    rp_buffer taken; ///< The names taken since then, each in RP_MATCH_ID_SIZE bytes.
    rp_map won;      ///< The copies that `author` took.
} rp_journal;

rp_journal rp_journal_of(const char *node);
void rp_journal_free(rp_journal *journal);

/// Does nothing if there is none.
void rp_copy_remove(rp_map *copies, const char *name);
void rp_copies_free(rp_map *copies);

/// Applies an entry for a match or a room.
void rp_copies_take(rp_map *copies, const rp_entry *entry);

/// Reads on to the journal's end.
bool rp_journal_catch_up(rp_journal *journal, rp_link *link, rp_error *error);

/// Finds its last message's sequence, or 0, and whether `author` wrote it.
bool rp_journal_find_end(const rp_journal *journal, rp_link *link, uint64_t *sequence, bool *is_own,
                         rp_error *error);

typedef enum rp_append_outcome {
    RP_APPENDED,
    RP_APPEND_REFUSED, ///< The journal has a message that this struct has not read.
    RP_APPEND_UNSURE,  ///< With an error. It may have been stored all the same.
} rp_append_outcome;

/// Moves the sequence on, but does not apply the entries.
rp_append_outcome rp_journal_append(rp_journal *journal, rp_link *link, bool by_host,
                                    rp_bytes entries, rp_error *error);

/// Appends and applies entries that take copies.
rp_append_outcome rp_journal_take(rp_journal *journal, rp_link *link, rp_bytes entries,
                                  rp_error *error);

/// Removes the messages before `sequence`.
bool rp_journal_trim(const rp_journal *journal, rp_link *link, uint64_t sequence, rp_error *error);

/// Takes up on this node, and removes from `copies`, the room `code` and its matches. `port` is
/// that of the host which should have them, or 0 for any.
void rp_cluster_adopt(rp_cluster *cluster, rp_map *copies, const char *code, int port);

/// Whether this node has a match's game.
bool rp_cluster_can_adopt(const rp_cluster *cluster, const rp_copy *match);
