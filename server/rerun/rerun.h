// Re-runs replays in a child process. A few bytes can hold hours of a heavy game, or inputs that
// crash or hang it, and none of that must reach the matches that are being played.
#pragma once

#include "core/replay.h"
#include "sys/clock.h"
#include "sys/library.h"

#include <jansson.h>
#include <stdatomic.h>
#include <sys/types.h>

/// The child is this same program. So main() calls this first, and in a child it does not return.
void rp_rerunner_enter(int argc, char **argv);

/// For one thread. Set the first three fields, and zero the rest. One child serves until it fails.
typedef struct rp_rerunner {
    const rp_library *library;
    rp_time deadline;             ///< By rp_now(); 0 for none.
    const atomic_bool *cancelled; ///< Or NULL.

    pid_t child;
    int socket;
} rp_rerunner;

typedef enum rp_rerun_outcome {
    RP_RERUN_TRUE,
    RP_RERUN_UNTRUE,   ///< The game does not reproduce the replay, or crashes.
    RP_RERUN_TOO_LONG, ///< It met the deadline, or ran well behind the speed of play.
    RP_RERUN_FAILED,   ///< The fault is not the file's.
} rp_rerun_outcome;

/// Sets `*match` to a true replay's rp_match_json(), for json_decref(), and else the error. The
/// replay's game must be in the library.
rp_rerun_outcome rp_rerun(rp_rerunner *rerunner, rp_bytes file, const rp_outline *outline,
                          json_t **match, rp_error *error);

/// Ends the child, if there is one.
void rp_rerunner_close(rp_rerunner *rerunner);
