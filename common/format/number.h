#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Reads text that is one decimal whole number from `min` to `max`, with spaces around it or not.
bool rp_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value);
