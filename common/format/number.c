#include "format/number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool rp_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !end[strspn(end, " \t")] && !errno && *value >= min && *value <= max;
}
