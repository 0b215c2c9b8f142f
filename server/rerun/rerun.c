// The two talk over a socket, which is the child's standard input, in messages that are a size and
// then bytes. The child sends an empty one when it is ready. It answers each replay with the match
// as JSON, or with why there is none.
#include "rerun/rerun.h"

#include "format/results.h"
#include "guard/guard.h"
#include "model/json.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { POLL_MS = 50, MAX_ANSWER_SIZE = 1 << 20 };

static const char child_name[] = "reprise-server-rerun";
/// What a re-run may take beyond the time that the match took to play.
static const rp_time grace = 30 * RP_SECOND;
/// Set only in a program that can be a child. This path outlasts an upgrade of the file.
static const char *own_program;

static bool is_cancelled(const rp_rerunner *self) {
    return self->cancelled && *self->cancelled;
}

static bool is_overdue(const rp_rerunner *self) {
    return self->deadline && rp_now() > self->deadline;
}

/// `direction` is POLLIN or POLLOUT.
static bool transfer(const rp_rerunner *self, short direction, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (is_cancelled(self) || is_overdue(self)) return false;
        if (poll(&(struct pollfd){self->socket, direction}, 1, POLL_MS) <= 0) continue;
        char *next = (char *)bytes + done;
        ssize_t moved = direction == POLLIN
                            ? recv(self->socket, next, size - done, 0)
                            : send(self->socket, next, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved <= 0) return false;
        done += (size_t)moved;
    }
    return true;
}

static bool send_message(const rp_rerunner *self, const void *bytes, size_t size) {
    return transfer(self, POLLOUT, &size, sizeof size) &&
           transfer(self, POLLOUT, (void *)bytes, size);
}

static bool receive_message(const rp_rerunner *self, size_t max_size, rp_buffer *message) {
    size_t size = 0;
    message->size = 0;
    return transfer(self, POLLIN, &size, sizeof size) && size <= max_size &&
           (!size || transfer(self, POLLIN, rp_buffer_extend(message, size), size));
}

// The child.

/// For free().
static char *answer_to(rp_bytes file, const rp_library *library) {
    rp_error error;
    rp_outline outline;
    const rp_rules *rules = &outline.header.rules;
    const rp_module *module = rp_replay_outline(file, &outline, &error)
                                  ? rp_library_find(library, rules->game, rules->version, &error)
                                  : NULL;
    rp_match match = {0};
    char *answer;
    if (module && rp_replay_run(file, &outline, module->game, &match, &error)) {
        rp_results *results = rp_results_of(&match);
        json_t *object = rp_match_json(module->game, &outline.header, outline.status, results);
        answer = rp_json_text(object);
        json_decref(object);
        free(results);
    } else {
        answer = rp_duplicate(error.message, strlen(error.message) + 1);
    }
    rp_error fault;
    if (rp_guard_take_fault(&fault)) {
        rp_error_set(&error, "it crashes %s at tick %u: %s", rules->game, match.tick,
                     fault.message);
        free(answer);
        answer = rp_duplicate(error.message, strlen(error.message) + 1);
    }
    rp_match_free(&match);
    return answer;
}

void rp_rerunner_enter(int argc, char **argv) {
    own_program = "/proc/self/exe";
    if (strcmp(argv[0], child_name) != 0) return;
    closefrom(STDERR_FILENO + 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // Or uploads could fill the disk with dumps.
    rp_library library = {0};
    for (int i = 1; i < argc; i++) {
        rp_module module;
        if (rp_module_load(&module, argv[i], &(rp_error){""})) rp_library_add(&library, module);
    }
    setpriority(PRIO_PROCESS, 0, 10); // Live matches come first.
    rp_guard_install(&library);
    rp_guard_enter_thread();
    const rp_rerunner parent = {.socket = STDIN_FILENO};
    rp_buffer file = {0};
    bool connected = send_message(&parent, "", 0);
    while (connected && receive_message(&parent, RP_MAX_REPLAY_SIZE, &file)) {
        char *answer = answer_to(rp_buffer_bytes(&file), &library);
        connected = send_message(&parent, answer, strlen(answer));
        free(answer);
    }
    _exit(EXIT_SUCCESS);
}

// The parent.

static bool spawn(rp_rerunner *self, rp_error *error) {
    int ends[2];
    if (!own_program) return rp_fail(error, "this program cannot re-run replays");
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return rp_fail(error, "cannot start a re-run: %s", strerror(errno));
    }
    char **words = rp_allocate(self->library->count + 2, sizeof *words);
    words[0] = (char *)child_name;
    for (int i = 0; i < self->library->count; i++) words[i + 1] = self->library->modules[i].path;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    pid_t child;
    int cause = posix_spawn(&child, own_program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return rp_fail(error, "cannot start a re-run: %s", strerror(cause));
    }
    self->child = child;
    self->socket = ends[0];
    return receive_message(self, 0, &(rp_buffer){0}) ||
           rp_fail(error, "cannot start a re-run: its process does not answer");
}

void rp_rerunner_close(rp_rerunner *rerunner) {
    if (!rerunner->child) return;
    kill(rerunner->child, SIGKILL);
    waitpid(rerunner->child, NULL, 0);
    close(rerunner->socket);
    rerunner->child = 0;
}

static rp_rerun_outcome ask(rp_rerunner *self, rp_bytes file, const char *game, rp_buffer *answer,
                            rp_error *error) {
    bool ready = self->child || spawn(self, error);
    if (ready && send_message(self, file.data, file.size) &&
        receive_message(self, MAX_ANSWER_SIZE, answer)) {
        return RP_RERUN_TRUE;
    }
    bool overdue = is_overdue(self);
    rp_rerunner_close(self);
    if (is_cancelled(self)) {
        rp_error_set(error, "the server is stopping");
        return RP_RERUN_FAILED;
    }
    if (overdue) {
        rp_error_set(error, "it takes too long to re-run");
        return RP_RERUN_TOO_LONG;
    }
    if (ready) rp_error_set(error, "it crashes %s", game);
    return ready ? RP_RERUN_UNTRUE : RP_RERUN_FAILED;
}

rp_rerun_outcome rp_rerun(rp_rerunner *rerunner, rp_bytes file, const rp_outline *outline,
                          json_t **match, rp_error *error) {
    const rp_header *header = &outline->header;
    rp_time deadline = rerunner->deadline;
    rp_time latest = rp_now() + grace + outline->end.tick * RP_SECOND / header->tick_rate;
    rerunner->deadline = deadline ? rp_min(deadline, latest) : latest;
    rp_buffer answer = {0};
    rp_rerun_outcome outcome = ask(rerunner, file, header->rules.game, &answer, error);
    rerunner->deadline = deadline;
    const char *text = (const char *)answer.data;
    *match = outcome == RP_RERUN_TRUE ? json_loadb(text, answer.size, 0, NULL) : NULL;
    if (outcome == RP_RERUN_TRUE && !*match) {
        rp_error_set(error, "%.*s", (int)answer.size, text);
        outcome = RP_RERUN_UNTRUE;
    }
    rp_buffer_free(&answer);
    return outcome;
}
