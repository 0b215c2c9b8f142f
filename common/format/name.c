#include "format/name.h"

#include "core/memory.h"

#include <string.h>
#include <utf8proc.h>

enum {
    NON_JOINER = 0x200c,
    JOINER = 0x200d,
    BRAILLE_BLANK = 0x2800,
    AS_EMOJI = 0xfe0f,
    MAX_TYPED_SIZE = 1024,
};

static utf8proc_int32_t blank_as_space(utf8proc_int32_t point, void *unused) {
    (void)unused;
    utf8proc_category_t category = utf8proc_category(point);
    bool separator = category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
    return separator || point == BRAILLE_BLANK || (point >= '\t' && point <= '\r') ? ' ' : point;
}

static char *map(const char *text, utf8proc_option_t options) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | options,
                        blank_as_space, NULL);
    return (char *)mapped;
}

static bool is_joiner(utf8proc_int32_t point) {
    return point == JOINER || point == NON_JOINER;
}

/// Joiners stay where they shape the character before them, as in Persian, Hindi and emoji.
static void drop_invisible(char *text) {
    char *kept = text;
    utf8proc_int32_t before = ' ', point;
    for (const char *next = text; *next;) {
        size_t size = (size_t)utf8proc_iterate((const utf8proc_uint8_t *)next, -1, &point);
        bool shapes = (is_joiner(point) || point == AS_EMOJI) && before > 0x7f &&
                      !is_joiner(before) && point != before;
        if (shapes || !utf8proc_get_property(point)->ignorable) {
            kept = (char *)memmove(kept, next, size) + size;
            before = point;
        }
        next += size;
    }
    *kept = '\0';
}

static void squeeze_spaces(char *text) {
    char *kept = text;
    for (const char *next = text; *next; next++) {
        if (*next != ' ' || (kept > text && next[1] != ' ' && next[1])) *kept++ = *next;
    }
    *kept = '\0';
}

static bool check_characters(const char *name, int max_length, bool allow_unknown,
                             rp_error *error) {
    int length = 0;
    for (const utf8proc_uint8_t *next = (const utf8proc_uint8_t *)name; *next; length++) {
        utf8proc_int32_t point;
        next += utf8proc_iterate(next, -1, &point);
        utf8proc_category_t category = utf8proc_category(point);
        bool mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
        if ((category == UTF8PROC_CATEGORY_CN && !allow_unknown) ||
            (category >= UTF8PROC_CATEGORY_CC && !is_joiner(point)) || (mark && length == 0)) {
            return rp_fail(error, "a name cannot hold the unprintable character U+%04X", point);
        }
    }
    return (length >= 1 && length <= max_length) ||
           rp_fail(error, "a name needs 1 to %d printable characters, not %d", max_length, length);
}

static bool clean(const char *text, int max_length, bool allow_unknown, char *name, size_t capacity,
                  rp_error *error) {
    if (strlen(text) > MAX_TYPED_SIZE) {
        return rp_fail(error, "a name has at most %d characters", max_length);
    }
    char *visible = map(text, 0);
    if (!visible) return rp_fail(error, "a name must be UTF-8 text");
    drop_invisible(visible);
    char *cleaned = map(visible, 0); // What was dropped may have kept an accent from its letter.
    squeeze_spaces(cleaned);
    bool valid = check_characters(cleaned, max_length, allow_unknown, error) &&
                 (strlen(cleaned) < capacity ||
                  rp_fail(error, "a name has at most %zu bytes", capacity - 1));
    if (valid) rp_copy_text(name, capacity, cleaned);
    free(visible);
    free(cleaned);
    return valid;
}

bool rp_name_clean(const char *text, char name[RP_NAME_SIZE], rp_error *error) {
    return rp_name_clean_within(text, RP_MAX_NAME_LENGTH, name, RP_NAME_SIZE, error);
}

bool rp_name_clean_within(const char *text, int max_length, char *name, size_t capacity,
                          rp_error *error) {
    return clean(text, max_length, false, name, capacity, error);
}

bool rp_name_is_clean(const char *name) {
    char cleaned[RP_NAME_SIZE];
    return clean(name, RP_MAX_NAME_LENGTH, true, cleaned, sizeof cleaned, &(rp_error){""}) &&
           strcmp(name, cleaned) == 0;
}

/// NULL unless all is printable ASCII, as most names are. A page of matches folds a hundred.
static char *fold_ascii(const char *text) {
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~') length++;
    if (text[length]) return NULL;
    char *folded = rp_duplicate(text, length + 1);
    for (char *next = folded; *next; next++) {
        if (*next >= 'A' && *next <= 'Z') *next += 'a' - 'A';
    }
    return folded;
}

static char *fold(const char *text, utf8proc_option_t options) {
    char *folded = fold_ascii(text);
    if (!folded)
        folded = map(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | options);
    if (folded) squeeze_spaces(folded);
    return folded;
}

char *rp_name_fold(const char *text) {
    return fold(text, 0);
}

char *rp_name_fold_loosely(const char *text) {
    return fold(text, UTF8PROC_STRIPMARK);
}
