// How a function explains a failure to its caller.
#pragma once

#include <stdbool.h>

/// One line for a person, naming the cause: lower case at the start, no full stop.
typedef struct rp_error {
    char message[512];
} rp_error;

/// Sets the message. Its arguments may include the old message.
__attribute__((format(printf, 2, 3))) void rp_error_set(rp_error *error, const char *format, ...);

/// Sets the message and is false, for `return rp_fail(error, ...)`.
#define rp_fail(...) (rp_error_set(__VA_ARGS__), false)

/// Puts "`context`: " before the message and is false.
#define rp_fail_in(error, context) rp_fail(error, "%s: %s", context, (error)->message)
