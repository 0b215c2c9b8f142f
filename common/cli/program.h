// A program with subcommands: finds the one that is named, reads its arguments and runs it.
#pragma once

#include "cli/arguments.h"

enum { RP_EXIT_SUCCESS, RP_EXIT_FAILURE, RP_EXIT_USAGE };

typedef struct rp_invocation {
    const char *program; ///< argv[0].
    rp_arguments arguments;
    rp_library library;
    rp_error error; ///< Printed if the command fails with a message here.
} rp_invocation;

/// Sets the error, for `return rp_wrong_usage(call, ...)`.
#define rp_wrong_usage(call, ...) (rp_error_set(&(call)->error, __VA_ARGS__), RP_EXIT_USAGE)

enum { RP_MAX_FLAG_LISTS = 6, RP_MANY = 1 << 20 };

typedef struct rp_command {
    const char *name; ///< "" for the one that runs when none is named.
    const char *operands;
    const char *summary;
    int min_operands, max_operands;
    const rp_flag *flags[RP_MAX_FLAG_LISTS]; ///< Besides `--games`, `--help` and `--version`.
    bool needs_no_games;
    /// Returns the exit status.
    int (*run)(rp_invocation *call);
} rp_command;

/// `commands` ends with NULL, and one of them has no name. That one's options may also come before
/// another's name. Returns the exit status.
int rp_program_run(const char *program, const rp_command *const *commands, int argc, char **argv);
