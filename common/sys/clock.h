#pragma once

#include <stdint.h>

/// Microseconds.
typedef int64_t rp_time;

#define RP_MILLISECOND INT64_C(1000)
#define RP_SECOND INT64_C(1000000)

/// From an arbitrary start. Never goes back.
rp_time rp_now(void);

/// Returns early on a signal.
void rp_sleep(rp_time duration);
