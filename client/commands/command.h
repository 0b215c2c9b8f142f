// The subcommands of `reprise`. The build lists those that this folder and authoring/commands
// define.
#pragma once

#include "cli/program.h"

/// Ends with NULL.
extern const rp_command *const rp_commands[];
