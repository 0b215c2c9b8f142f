#include "check/lab.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 10 };

bool rp_lab_open(rp_lab *lab, const rp_module *module, rp_error *error) {
    void *shared =
        mmap(NULL, sizeof *lab->notebook, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    *lab = (rp_lab){*module, shared};
    return shared != MAP_FAILED || rp_fail(error, "cannot map memory: %s", strerror(errno));
}

void rp_lab_close(rp_lab *lab) {
    munmap(lab->notebook, sizeof *lab->notebook);
}

void rp_lab_note(rp_lab *lab, const char *activity, uint32_t tick) {
    if (tick != lab->notebook->tick || !tick) alarm(PATIENCE_SECONDS);
    lab->notebook->tick = tick;
    rp_copy_text(lab->notebook->activity, sizeof lab->notebook->activity, activity);
}

rp_lab_outcome rp_lab_run(rp_lab *lab, rp_experiment *experiment, const void *plan,
                          rp_error *finding) {
    rp_notebook *notebook = lab->notebook;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        rp_lab_note(lab, "init", 0);
        notebook->failed = !experiment(lab, plan, &notebook->finding);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        rp_error_set(finding, "cannot start a process: %s", strerror(errno));
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        rp_error_set(finding, "at tick %u, %s did not return in %d seconds", notebook->tick,
                     notebook->activity, PATIENCE_SECONDS);
    } else if (status != 0) {
        rp_error_set(finding, "at tick %u, %s crashed (%s)", notebook->tick, notebook->activity,
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited");
        return RP_LAB_CRASHED;
    } else if (notebook->failed) {
        rp_error_set(finding, "at tick %u, %s", notebook->tick, notebook->finding.message);
        return RP_LAB_FAILED;
    } else {
        return RP_LAB_PASSED;
    }
    return RP_LAB_BROKE;
}
