// Runs a game in child processes. Each starts from the same memory, so two runs differ only in what
// is changed on purpose; and a game that crashes or hangs is reported like any other fault.
#pragma once

#include "core/recording.h"
#include "sys/library.h"

enum { RP_LAB_SPACE = 1 << 27 };

/// Shared with the children.
typedef struct rp_notebook {
    uint32_t tick;     ///< Where the child has got to,
    char activity[16]; ///< and which of the game's functions it is in.
    bool failed;
    rp_error finding;

    size_t replay_size;
    uint8_t replay[RP_LAB_SPACE];
    size_t history_size;
    uint8_t history[RP_LAB_SPACE]; ///< How the state changed on each tick of the first playback.
} rp_notebook;

typedef struct rp_lab {
    rp_module module;
    rp_notebook *notebook;
} rp_lab;

/// `module` stays the caller's.
bool rp_lab_open(rp_lab *lab, const rp_module *module, rp_error *error);
void rp_lab_close(rp_lab *lab);

typedef enum rp_lab_outcome {
    RP_LAB_PASSED,
    RP_LAB_FAILED, ///< The experiment returned false.
    RP_LAB_CRASHED,
    RP_LAB_BROKE, ///< It hung, or could not be started.
} rp_lab_outcome;

typedef bool rp_experiment(rp_lab *lab, const void *plan, rp_error *finding);

/// Runs an experiment in a child. Unless it passes, `finding` says what happened and at which tick.
rp_lab_outcome rp_lab_run(rp_lab *lab, rp_experiment *experiment, const void *plan,
                          rp_error *finding);

/// For an experiment: notes which of the game's functions it is about to call.
void rp_lab_note(rp_lab *lab, const char *activity, uint32_t tick);

static inline rp_bytes rp_lab_replay(const rp_lab *lab) {
    return (rp_bytes){lab->notebook->replay, lab->notebook->replay_size};
}
