#include "archive/blame.h"

#include "core/header.h"

#include <signal.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier_actions[RP_COUNT(fatal_signals)];
static int note;
static _Thread_local const char *volatile blamed;

void rp_blame(const char *id) {
    blamed = id;
}

static void write_note(int signal_number) {
    if (blamed && pwrite(note, blamed, RP_MATCH_ID_LENGTH, 0) > 0) blamed = NULL;
    for (int i = 0; i < RP_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i], &earlier_actions[i], NULL);
    }
    raise(signal_number);
}

void rp_blame_into(int descriptor) {
    note = descriptor;
    for (int i = 0; i < RP_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i], &(struct sigaction){.sa_handler = write_note},
                  &earlier_actions[i]);
    }
}
