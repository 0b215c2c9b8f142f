#pragma once

#include "core/time.h"

/// From an arbitrary start. Never goes back.
rp_time rp_now(void);

/// Returns early on a signal.
void rp_sleep(rp_time duration);
