// Codes and ids as a person types them.
#pragma once

#include <ctype.h>
#include <stddef.h>

typedef struct rp_typed_code {
    char text[32];
} rp_typed_code;

/// Only its letters and digits, in lower case, and with 0 and 1 for the letters that look like them
/// and so are in no code.
static inline rp_typed_code rp_typed_code_of(const char *typed) {
    rp_typed_code code = {""};
    for (size_t length = 0; *typed && length + 1 < sizeof code.text; typed++) {
        int letter = tolower((unsigned char)*typed);
        if (!isalnum(letter)) continue;
        if (letter == 'o') letter = '0';
        if (letter == 'i' || letter == 'l') letter = '1';
        code.text[length++] = (char)letter;
    }
    return code;
}
