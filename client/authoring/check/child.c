#include "check/child.h"

#include "core/match.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 10, EXIT_TRAPPED = 99 };

bool rp_checker_open(rp_checker *checker, const rp_module *module, rp_error *error) {
    void *memory =
        mmap(NULL, sizeof *checker->shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    *checker = (rp_checker){*module, memory};
    return memory != MAP_FAILED || rp_fail(error, "cannot map memory: %s", strerror(errno));
}

void rp_checker_close(rp_checker *checker) {
    munmap(checker->shared, sizeof *checker->shared);
}

void rp_checker_note_call(rp_checker *checker, const char *function, uint32_t tick) {
    if (tick != checker->shared->tick || !tick) alarm(TIMEOUT_SECONDS);
    checker->shared->tick = tick;
    rp_copy_text(checker->shared->function, sizeof checker->shared->function, function);
}

static rp_shared_memory *own_shared; ///< In a child.

static void ignore(void) {
}

/// Ends the child, as a flat-struct game's crash would.
static void leave_sandbox(const char *fault) {
    if (!fault) return;
    rp_error_set(&own_shared->failure, "%s", fault);
    _exit(EXIT_TRAPPED);
}

rp_child_outcome rp_run_in_child(rp_checker *checker, rp_child_task *task, const void *argument,
                                 rp_error *failure) {
    rp_shared_memory *shared = checker->shared;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        static const rp_match_guard guard = {
            .forget_fault = ignore, .enter_sandbox = ignore, .leave_sandbox = leave_sandbox};
        own_shared = shared;
        if (checker->module.game->sandbox) rp_match_set_guard(&guard);
        rp_checker_note_call(checker, "init", 0);
        shared->failed = !task(checker, argument, &shared->failure);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        rp_error_set(failure, "cannot start a process: %s", strerror(errno));
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        rp_error_set(failure, "at tick %u, %s did not return in %d seconds", shared->tick,
                     shared->function, TIMEOUT_SECONDS);
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_TRAPPED) {
        rp_error_set(failure, "at tick %u, %s", shared->tick, shared->failure.message);
    } else if (status != 0) {
        rp_error_set(failure, "at tick %u, %s crashed (%s)", shared->tick, shared->function,
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited");
        return RP_CHILD_CRASHED;
    } else if (shared->failed) {
        rp_error_set(failure, "at tick %u, %s", shared->tick, shared->failure.message);
        return RP_CHILD_FAILED;
    } else {
        return RP_CHILD_PASSED;
    }
    return RP_CHILD_UNFINISHED;
}
