// This process's signals and limits, and the programs that it runs.
#pragma once

#include "sys/file.h"

/// Call it first. Makes a write past the limit on a file's size fail with a cause, and not end the
/// process. On Windows, finds the console that the program was started from, if any.
void rp_prepare_process(void);

/// Shows why the program is ending, if it has no standard error to say so on.
void rp_show_last_words(const char *message);

/// From now on, Ctrl+C or a request to end only makes rp_interrupted() true.
void rp_catch_interrupts(void);
bool rp_interrupted(void);

/// Returns how many files and sockets can now be open at once.
int64_t rp_raise_open_file_limit(void);

typedef struct rp_child {
    intptr_t id;
    FILE *input; ///< Its standard input. Writing fails once it has ended.
} rp_child;

/// `command` ends with NULL. The child has `extra_input`, unless that is NULL, as descriptor 3.
bool rp_child_start(rp_child *child, char *const *command, FILE *extra_input, rp_error *error);

/// Closes its input and waits for it. Returns whether it succeeded.
bool rp_child_finish(rp_child *child);
