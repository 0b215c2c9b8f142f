// What the commands that open the window share.
#pragma once

#include "app/app.h"
#include "commands/setup.h"

extern const rp_flag rp_name_flags[]; ///< --name

/// Runs the application from a transition out of its start, and returns the exit status.
/// Takes over `args`, which may be NULL.
int rp_run_window(rp_invocation *call, const char *transition, rp_screen_args *args);

/// The same, by way of a replay. A file is read and checked before any window opens.
int rp_run_window_with_replay(rp_invocation *call, const char *source, rp_screen_args *args);
