#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Seconds since 1970, both inclusive.
typedef struct rp_period {
    int64_t first, last;
} rp_period;

/// Reads a date with the year first, and perhaps a time and a zone, as the period that it names: a
/// day, a minute or a second. Without a zone it is UTC.
bool rp_parse_date(const char *text, rp_period *period);
