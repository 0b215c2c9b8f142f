// Runs a game in child processes. Each starts from the same memory, so two runs differ only in what
// is changed on purpose; and a game that crashes or hangs is reported like any other fault.
#pragma once

#include "core/recording.h"
#include "sys/library.h"

enum { RP_SHARED_CAPACITY = 1 << 27 };

/// Mapped by the parent and all its children.
typedef struct rp_shared_memory {
    uint32_t tick;     ///< Where the child has got to,
    char function[16]; ///< and which of the game's functions it is in.
    bool failed;
    rp_error failure;

    size_t replay_size;
    uint8_t replay[RP_SHARED_CAPACITY];
    size_t history_size;
    uint8_t history[RP_SHARED_CAPACITY]; ///< The first playback's states. See history.h.
} rp_shared_memory;

typedef struct rp_checker {
    rp_module module;
    rp_shared_memory *shared;
} rp_checker;

/// `module` stays the caller's.
bool rp_checker_open(rp_checker *checker, const rp_module *module, rp_error *error);
void rp_checker_close(rp_checker *checker);

typedef enum rp_child_outcome {
    RP_CHILD_PASSED,
    RP_CHILD_FAILED, ///< The task returned false.
    RP_CHILD_CRASHED,
    RP_CHILD_UNFINISHED, ///< It hung, or could not be started.
} rp_child_outcome;

typedef bool rp_child_task(rp_checker *checker, const void *argument, rp_error *failure);

/// Runs a task in a child. Unless it passes, `failure` says what happened and at which tick.
rp_child_outcome rp_run_in_child(rp_checker *checker, rp_child_task *task, const void *argument,
                                 rp_error *failure);

/// For a task: notes which of the game's functions it is about to call.
void rp_checker_note_call(rp_checker *checker, const char *function, uint32_t tick);

static inline rp_bytes rp_checker_replay(const rp_checker *checker) {
    return (rp_bytes){checker->shared->replay, checker->shared->replay_size};
}
