// The recorder: writes the log of each match that is played to the replays folder as it grows, on
// its own thread. Observes LOG; emits NOTICE.
#pragma once

#include "managers/manager.h"
#include "sys/file.h"

/// The replay's bytes from `offset` on. Offset 0 begins it anew.
typedef struct rp_log_chunk {
    size_t offset;
    uint8_t bytes[];
} rp_log_chunk;

/// Emits what `file` has beyond `*logged`, and moves that up.
void rp_emit_log(rp_bus *bus, rp_bytes file, size_t *logged);

/// Add it after the model. `path` is borrowed: if it is empty the recorder names a new file there,
/// and it is left empty if the replay could not be saved.
void rp_add_recorder(rp_bus *bus, rp_path *path);

/// Where replays are kept.
bool rp_replays_folder(rp_path *folder, rp_error *error);

/// Finds the replay of the last offline match of a game, if that is unfinished.
bool rp_find_unfinished(const char *game, rp_path *replay);
