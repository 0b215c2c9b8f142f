// What `reprise-server` does besides serving.
#pragma once

#include "format/arguments.h"

typedef struct rp_server_call {
    const char *program; ///< argv[0]
    rp_arguments arguments;
    char **operands; ///< Those after the command's name.
    int operand_count;
    rp_path database;
    rp_library library;
    rp_error error; ///< Why it failed, unless that has been said already.
} rp_server_call;

typedef struct rp_server_command {
    const char *name;
    const char *operands;
    const char *summary;
    int min_operands, max_operands;
    int (*run)(rp_server_call *call); ///< Gives the exit status.
    const rp_flag *flags;             ///< Or NULL.
    bool needs_games;
    bool makes_database; ///< If there is none.
} rp_server_command;

/// Ends with a zeroed one.
extern const rp_server_command rp_admin_commands[];
