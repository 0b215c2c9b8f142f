#include "model/date.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

/// Takes one of `characters`, if one comes next.
static bool take(const char **text, const char *characters) {
    bool present = **text && strchr(characters, **text);
    *text += present;
    return present;
}

static bool take_number(const char **text, int min_digits, int max_digits, int max, int *number) {
    int digits = 0;
    for (*number = 0; digits < max_digits && isdigit((unsigned char)**text); digits++) {
        *number = *number * 10 + *(*text)++ - '0';
    }
    return digits >= min_digits && *number <= max;
}

static bool take_day(const char **text, int64_t *start) {
    int year, month, day;
    if (!take_number(text, 4, 4, 9999, &year)) return false;
    bool separated = take(text, "-/.");
    int min_digits = separated ? 1 : 2;
    if (!take_number(text, min_digits, 2, 12, &month) || take(text, "-/.") != separated ||
        !take_number(text, min_digits, 2, 31, &day)) {
        return false;
    }
    struct tm fields = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *start = timegm(&fields);
    return fields.tm_mon == month - 1; // The 30th of February has become a day of March.
}

/// A `+` that was not escaped in a URL arrives as a space.
static bool take_zone(const char **text, int *offset) {
    int hours, minutes = 0;
    *text += strspn(*text, " ");
    if (!**text || take(text, "Zz")) return true;
    if ((*text)[-1] != ' ' && !strchr("+-", **text)) return false;
    int sign = **text == '-' ? -1 : 1;
    take(text, "+-");
    if (!take_number(text, 2, 2, 23, &hours)) return false;
    if ((take(text, ":") || isdigit((unsigned char)**text)) &&
        !take_number(text, 2, 2, 59, &minutes)) {
        return false;
    }
    *offset = sign * (hours * 3600 + minutes * 60);
    return true;
}

bool rp_parse_date(const char *text, rp_period *period) {
    int64_t start;
    int length = 24 * 3600, hour = 0, minute = 0, second = 0, offset = 0;
    text += strspn(text, " ");
    if (!take_day(&text, &start)) return false;
    if (text[strspn(text, " ")]) {
        if (!take(&text, "Tt ") || !take_number(&text, 1, 2, 23, &hour) || !take(&text, ":") ||
            !take_number(&text, 2, 2, 59, &minute)) {
            return false;
        }
        length = take(&text, ":") ? 1 : 60;
        if (length == 1 && !take_number(&text, 2, 2, 60, &second)) return false;
        if (length == 1 && take(&text, ".,")) text += strspn(text, "0123456789");
        if (!take_zone(&text, &offset)) return false;
    }
    start += hour * 3600 + minute * 60 + second - offset;
    *period = (rp_period){start, start + length - 1};
    return !text[strspn(text, " ")];
}
