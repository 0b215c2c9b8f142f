// Writes JSON. A library for this would be larger than most games' WebAssembly.
//
// `key` is NULL for the outermost value and for an array's items.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

/// Zeroed, it is empty. Free `text` afterwards.
typedef struct rp_json {
    rp_buffer text;
    bool comma_due;
} rp_json;

/// `bracket` is '{' or '['.
void rp_json_open(rp_json *json, const char *key, char bracket);
/// `bracket` is '}' or ']'.
void rp_json_close(rp_json *json, char bracket);

void rp_json_number(rp_json *json, const char *key, int64_t value);
void rp_json_fraction(rp_json *json, const char *key, float value);
void rp_json_bool(rp_json *json, const char *key, bool value);
/// NULL is written as null.
void rp_json_string(rp_json *json, const char *key, const char *text);
