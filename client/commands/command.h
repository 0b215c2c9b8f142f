// The subcommands of `reprise`. Each is one file in this folder, and the build lists them.
#pragma once

#include "cli/program.h"

/// Ends with NULL.
extern const rp_command *const rp_commands[];
