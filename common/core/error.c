#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void rp_error_set(rp_error *error, const char *format, ...) {
    rp_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
