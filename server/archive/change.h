// What uploads and an operator do to the archive. Safe from any thread. The live matches' commits
// wait for each transaction, so long work is cut into short ones.
#pragma once

#include "archive/archive.h"
#include "archive/catalog.h"
#include "archive/rerun.h"

typedef enum rp_intake_outcome {
    RP_INTAKE_CHECKED, ///< Its re-run agrees with it, and it is yet to be stored.
    RP_INTAKE_ADDED,
    RP_INTAKE_KNOWN, ///< Those bytes were there already.
    RP_INTAKE_INVALID,
    RP_INTAKE_TOO_LONG,
    RP_INTAKE_NO_ROOM,
    RP_INTAKE_FAILED, ///< The fault is not the file's.
} rp_intake_outcome;

/// A replay file on its way in. Set the first three fields, and zero the rest.
typedef struct rp_intake {
    rp_bytes file;
    bool imported; ///< By the operator: it is listed, and keeps its id if it can. Else an upload.
    int max_hours;

    rp_intake_outcome outcome;
    char id[RP_MATCH_ID_SIZE]; ///< Once it is added or known.
    rp_error error;            ///< If it is neither.

    // Once it is checked, and until it is stored:
    const rp_edition *edition;
    json_t *object;
    rp_digest digest;
    int64_t key;
    size_t stored_size;
} rp_intake;

/// Re-runs the files that are not known, and stores those that their game reproduces. Results
/// come from the re-run, never from the file. It closes the rerunner.
void rp_archive_take_in(rp_archive *archive, rp_intake *intakes, int count, rp_rerunner *rerunner);

/// Removes an ended match.
bool rp_archive_delete(rp_archive *archive, const char *id, rp_error *error);

/// How far pruning has got. Zeroed, it has not begun.
typedef struct rp_pruning {
    int64_t removed;
    int64_t last_key;
    bool done;
} rp_pruning;

/// Removes some of the matches from `before` (seconds since 1970) or earlier that are on no
/// leaderboard. Call it until it is done.
bool rp_archive_prune(rp_archive *archive, int64_t before, rp_pruning *pruning, rp_error *error);

/// Frees what is left of large replays that were removed, or only partly added. Call it after
/// removing matches. What it does not get to is left for the next time.
void rp_archive_sweep(rp_archive *archive, const atomic_bool *cancelled);

/// `*owned` says whether a player had the name.
bool rp_archive_ban(rp_archive *archive, const char *name, bool *owned, rp_error *error);
bool rp_archive_release(rp_archive *archive, const char *name, rp_error *error);
