// The desktop application. states.c has its shape; a screen is in screens/, the managers that a
// screen wires together in managers/, and what it draws with in ui/.
#pragma once

#include "screens/screen_args.h"

/// What the command line asks for.
typedef struct rp_launch {
    const char *transition; ///< Out of "start".
    rp_library *library;
    rp_screen_args *args;      ///< Taken over; NULL for the menus.
    const char *name, *server; ///< In place of the settings' for this run, or NULL.
    const char *ticket;        ///< For `server`, or NULL.
    bool accept_new_key;
    bool reload; ///< Reload the game of `args` whenever it is rebuilt.
} rp_launch;

/// Runs until the player quits. Fails only if what was asked for cannot begin.
bool rp_app_run(const rp_launch *launch, rp_error *error);
