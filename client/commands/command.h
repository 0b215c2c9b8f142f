// A subcommand of `reprise`. Each is one file in this folder, and the build lists them.
#pragma once

#include "format/arguments.h"

typedef struct rp_invocation {
    const char *program; ///< argv[0].
    rp_arguments arguments;
    rp_library library;
    rp_error error; ///< Printed if the command fails with a message here.
} rp_invocation;

enum { RP_MAX_FLAG_LISTS = 6, RP_MANY = 1 << 20 };

typedef struct rp_command {
    const char *name; ///< "" for the one that runs when none is named.
    const char *operands;
    const char *summary;
    int min_operands, max_operands;
    const rp_flag *flags[RP_MAX_FLAG_LISTS];
    bool needs_no_games;
    /// Returns the exit status.
    int (*run)(rp_invocation *call);
} rp_command;

/// Ends with NULL.
extern const rp_command *const rp_commands[];
