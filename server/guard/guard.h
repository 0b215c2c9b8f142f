// Keeps a game's fault to its own match. A game's function that crashes, writes to a global or
// does not return is stopped where it is, and the server goes on.
//
// This is no sandbox: it catches mistakes, such as running off the end of the state, and not a
// stray pointer that happens to land in the server's own memory.
#pragma once

#include "sys/clock.h"
#include "sys/library.h"

/// Guards all matches from now on, and makes the globals of the library's games read-only. Call it
/// before any match starts, and rp_guard_remove() before the games are unloaded.
void rp_guard_install(const rp_library *library);
void rp_guard_remove(const rp_library *library);

// The rest is for each thread that runs games.

void rp_guard_enter_thread(void);
void rp_guard_leave_thread(void);

/// Time spent in games is measured only while the timer runs, from when `allowance` has passed.
void rp_guard_start_timer(rp_time allowance);
void rp_guard_stop_timer(void);

/// About how long games have run past the allowance since this was last called.
rp_time rp_guard_take_overtime(void);

/// If a function was stopped since this was last called, says which and why, and returns true.
bool rp_guard_take_fault(rp_error *fault);
