#include "sys/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static volatile sig_atomic_t interrupted;

void rp_prepare_process(void) {
    signal(SIGXFSZ, SIG_IGN);
}

/// A desktop keeps the standard error of what it starts, in the session's log.
void rp_show_last_words(const char *message) {
    (void)message;
}

static void interrupt(int number) {
    interrupted = number;
}

void rp_catch_interrupts(void) {
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
}

bool rp_interrupted(void) {
    return interrupted;
}

int64_t rp_raise_open_file_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    bool raised = setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0;
    return (int64_t)((raised ? limit.rlim_max : limit.rlim_cur) & INT64_MAX);
}

bool rp_child_start(rp_child *child, char *const *command, FILE *extra_input, rp_error *error) {
    int ends[2];
    if (pipe(ends) != 0) return rp_fail(error, "cannot make a pipe: %s", strerror(errno));
    signal(SIGPIPE, SIG_IGN);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (extra_input) posix_spawn_file_actions_adddup2(&actions, fileno(extra_input), 3);
    pid_t id = 0;
    int cause = posix_spawnp(&id, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    *child = (rp_child){id, fdopen(ends[1], "wb")};
    if (cause) fclose(child->input);
    return !cause || rp_fail(error, "cannot run %s: %s", command[0], strerror(cause));
}

bool rp_child_finish(rp_child *child) {
    fclose(child->input);
    int status;
    return waitpid((pid_t)child->id, &status, 0) > 0 && WIFEXITED(status) && !WEXITSTATUS(status);
}
