// What uploads and an operator do to the archive. Safe from any thread. The live matches' commits
// wait for each transaction, so long work is cut into short ones.
#pragma once

#include "archive/archive.h"
#include "archive/catalog.h"
#include "rerun/rerun.h"

typedef enum rp_import_outcome {
    RP_IMPORT_CHECKED, ///< Its re-run agrees with it, and it is yet to be stored.
    RP_IMPORT_ADDED,
    RP_IMPORT_KNOWN, ///< Those bytes were there already.
    RP_IMPORT_INVALID,
    RP_IMPORT_TOO_LONG,
    RP_IMPORT_NO_ROOM,
    RP_IMPORT_FAILED, ///< The fault is not the file's.
} rp_import_outcome;

/// A replay file on its way in. Set the first three fields, and zero the rest.
typedef struct rp_import {
    rp_bytes file;
    bool imported; ///< By the operator: it is listed, and keeps its id if it can. Else an upload.
    int max_hours;

    rp_import_outcome outcome;
    char id[RP_MATCH_ID_SIZE]; ///< Once it is added or known.
    rp_error error;            ///< If it is neither.

    // Once it is checked, and until it is stored:
    const rp_game_version *game_version;
    json_t *object;
    rp_digest digest;
    int64_t key;
    size_t stored_size;
} rp_import;

/// Re-runs the files that are not known, and stores those that their game reproduces. Results
/// come from the re-run, never from the file. It closes the rerunner.
void rp_archive_import(rp_archive *archive, rp_import *imports, int count, rp_rerunner *rerunner);

/// Removes an ended match, and its part in ratings.
bool rp_archive_delete(rp_archive *archive, const char *id, rp_error *error);

/// How far pruning has got. Zeroed, it has not begun.
typedef struct rp_pruning {
    int64_t removed;
    int64_t last_key;
    bool done;
} rp_pruning;

/// Removes some of the matches from `before` (seconds since 1970) or earlier that are on no
/// leaderboard. Ratings stay as they are. Call it until it is done.
bool rp_archive_prune(rp_archive *archive, int64_t before, rp_pruning *pruning, rp_error *error);

/// Frees what is left of large replays that were removed, or only partly added. Call it after
/// removing matches. What it does not get to is left for the next time.
void rp_archive_remove_orphans(rp_archive *archive, const atomic_bool *cancelled);
