#pragma once

#include "admin/commands.h"

/// Runs the server until it is told to stop.
extern const rp_command rp_serve_command;
