#include "sys/logger.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static rp_logger current = {.program = "reprise", .level = RP_WARNING};
static _Thread_local rp_error last_complaint;

const char *rp_severity_name(rp_severity level) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    return names[level];
}

void rp_logger_set(rp_logger logger) {
    current = logger;
}

rp_error rp_last_complaint(void) {
    return last_complaint;
}

void rp_say(rp_severity level, const char *format, ...) {
    if (level < current.level) return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (level >= RP_WARNING) rp_error_set(&last_complaint, "%s", message);

    if (current.sink) {
        current.sink(current.context, level, message);
    } else if (current.program) {
        fprintf(stderr, "%s: %s%s\n", current.program, level == RP_WARNING ? "warning: " : "",
                message);
    } else {
        char stamp[32];
        time_t now = time(NULL);
        strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
        fprintf(stderr, "%s %s: %s\n", stamp, rp_severity_name(level), message);
    }
}
