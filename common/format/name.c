#include "format/name.h"

#include <string.h>
#include <utf8proc.h>

enum { BRAILLE_BLANK = 0x2800, MAX_TYPED_SIZE = 1024 };

static char *map(const char *text, utf8proc_option_t options, utf8proc_custom_func substitute) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_IGNORE |
                            options,
                        substitute, NULL);
    return (char *)mapped;
}

static utf8proc_int32_t blank_as_space(utf8proc_int32_t point, void *unused) {
    (void)unused;
    utf8proc_category_t category = utf8proc_category(point);
    bool separator = category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
    return separator || point == BRAILLE_BLANK || (point >= '\t' && point <= '\r') ? ' ' : point;
}

static void squeeze_spaces(char *text) {
    char *kept = text;
    for (const char *next = text; *next; next++) {
        if (*next != ' ' || (kept > text && next[1] != ' ' && next[1])) *kept++ = *next;
    }
    *kept = '\0';
}

static bool check_characters(const char *name, rp_error *error) {
    int length = 0;
    for (const utf8proc_uint8_t *next = (const utf8proc_uint8_t *)name; *next; length++) {
        utf8proc_int32_t point;
        next += utf8proc_iterate(next, -1, &point);
        utf8proc_category_t category = utf8proc_category(point);
        bool mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
        if (category == UTF8PROC_CATEGORY_CN || category >= UTF8PROC_CATEGORY_CC ||
            (mark && length == 0)) {
            return rp_fail(error, "a name cannot hold the unprintable character U+%04X", point);
        }
    }
    return (length >= 1 && length <= RP_MAX_NAME_LENGTH) ||
           rp_fail(error, "a name needs 1 to %d printable characters, not %d", RP_MAX_NAME_LENGTH,
                   length);
}

bool rp_name_clean(const char *text, char name[RP_NAME_SIZE], rp_error *error) {
    if (strlen(text) > MAX_TYPED_SIZE) {
        return rp_fail(error, "a name has at most %d characters", RP_MAX_NAME_LENGTH);
    }
    char *cleaned = map(text, 0, blank_as_space);
    if (!cleaned) return rp_fail(error, "a name must be UTF-8 text");
    squeeze_spaces(cleaned);
    bool valid = check_characters(cleaned, error);
    if (valid) rp_copy_text(name, RP_NAME_SIZE, cleaned);
    free(cleaned);
    return valid;
}

bool rp_name_is_clean(const char *name) {
    char cleaned[RP_NAME_SIZE];
    return rp_name_clean(name, cleaned, &(rp_error){""}) && strcmp(name, cleaned) == 0;
}

static char *fold(const char *text, utf8proc_option_t options) {
    char *folded = map(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | options, blank_as_space);
    if (folded) squeeze_spaces(folded);
    return folded;
}

char *rp_name_fold(const char *text) {
    return fold(text, 0);
}

char *rp_name_fold_loosely(const char *text) {
    return fold(text, UTF8PROC_STRIPMARK);
}
