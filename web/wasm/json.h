// Writes a JSON reply. A library for this would be larger than most games.
//
// `key` is NULL for the outermost value and for an array's items.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

/// `bracket` is '{' or '['.
void rp_json_open(const char *key, char bracket);
/// `bracket` is '}' or ']'.
void rp_json_close(char bracket);

void rp_json_number(const char *key, int64_t value);
void rp_json_fraction(const char *key, float value);
void rp_json_bool(const char *key, bool value);
/// NULL is written as null.
void rp_json_text(const char *key, const char *text);

/// Hands over what was written. The next value begins a new reply.
const rp_bytes *rp_json_reply(void);
