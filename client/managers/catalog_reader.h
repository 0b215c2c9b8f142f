// Works out the entry of a replay file. That takes a re-run, which is done a little at a time so
// that the longest match never holds up the replay menu.
#pragma once

#include "core/replay.h"
#include "managers/catalog.h"

/// Zeroed, it is idle.
typedef struct rp_entry_reader {
    const rp_library *library;
    rp_entry entry;
    rp_buffer file;
    size_t outlined; ///< How much of the file.
    rp_outline outline;
    rp_playback playback;
} rp_entry_reader;

/// `known` has what the file system says of it.
void rp_entry_reader_begin(rp_entry_reader *reader, const rp_library *library, const char *path,
                           const rp_entry *known);

/// Does a little more, unless the state of `reader->entry` is RP_ENTRY_UNREAD no longer.
void rp_entry_reader_continue(rp_entry_reader *reader);

/// Leaves it idle.
void rp_entry_reader_free(rp_entry_reader *reader);
