#include "core/json.h"

#include <inttypes.h>
#include <math.h>

static void put(rp_json *json, char character) {
    rp_buffer_append(&json->text, &character, 1);
}

static void put_string(rp_json *json, const char *text) {
    put(json, '"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
            rp_buffer_print(&json->text, "\\u%04x", *text);
        } else {
            put(json, *text);
        }
    }
    put(json, '"');
}

static void begin_value(rp_json *json, const char *key) {
    if (json->comma_due) put(json, ',');
    json->comma_due = true;
    if (!key) return;
    put_string(json, key);
    put(json, ':');
}

void rp_json_open(rp_json *json, const char *key, char bracket) {
    begin_value(json, key);
    put(json, bracket);
    json->comma_due = false;
}

void rp_json_close(rp_json *json, char bracket) {
    put(json, bracket);
    json->comma_due = true;
}

void rp_json_number(rp_json *json, const char *key, int64_t value) {
    begin_value(json, key);
    rp_buffer_print(&json->text, "%" PRId64, value);
}

void rp_json_fraction(rp_json *json, const char *key, float value) {
    begin_value(json, key);
    rp_buffer_print(&json->text, "%g", isfinite(value) ? value : 0);
}

void rp_json_bool(rp_json *json, const char *key, bool value) {
    begin_value(json, key);
    rp_buffer_print(&json->text, "%s", value ? "true" : "false");
}

void rp_json_string(rp_json *json, const char *key, const char *text) {
    begin_value(json, key);
    if (text) {
        put_string(json, text);
    } else {
        rp_buffer_print(&json->text, "null");
    }
}
