#pragma once

#include <stdint.h>

/// Microseconds.
typedef int64_t rp_time;

#define RP_MILLISECOND INT64_C(1000)
#define RP_SECOND INT64_C(1000000)
