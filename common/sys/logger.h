// Messages for a person, a line each, on standard error. Safe from any thread.
#pragma once

#include "core/error.h"

#include <stdbool.h>

typedef enum rp_severity { RP_DEBUG, RP_INFO, RP_WARNING, RP_ERROR } rp_severity;

/// "debug", "info", "warning" or "error".
const char *rp_severity_name(rp_severity level);

typedef struct rp_logger {
    const char *program; ///< Begins each line. NULL begins it with the time, as a service does.
    rp_severity level;   ///< The lowest that is shown.
    /// If set, takes each message in place of standard error.
    void (*sink)(void *context, rp_severity level, const char *message);
    void *context;
} rp_logger;

/// Call it before there are other threads. Until then, warnings and errors are shown.
void rp_logger_set(rp_logger logger);

__attribute__((format(printf, 2, 3))) void rp_say(rp_severity level, const char *format, ...);

/// This thread's latest warning or error, or an empty one: for a program that has a window, and may
/// have no terminal.
rp_error rp_last_complaint(void);
