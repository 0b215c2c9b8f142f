// A replay from outside, with the installed game that plays it.
#pragma once

#include "core/replay.h"
#include "sys/library.h"

typedef struct rp_replay_file {
    rp_buffer bytes;
    rp_outline outline;
    const rp_game *game;
    uint64_t spare[4];
} rp_replay_file;

/// Outlines `bytes`, checks the players' names and finds the game. A file with no end passes.
/// If the game is not installed, the error has the match's web link, if it has one.
const rp_game *rp_replay_inspect(rp_bytes bytes, const rp_library *library, rp_outline *outline,
                                 rp_error *error);

/// Reads and inspects a file. The error names it. Close it either way.
bool rp_replay_file_open(rp_replay_file *replay, const char *path, const rp_library *library,
                         rp_error *error);
void rp_replay_file_close(rp_replay_file *replay);
