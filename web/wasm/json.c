#include "json.h"

#include "instance.h"

#include <inttypes.h>
#include <math.h>

static rp_buffer json;
static bool comma_due;

static void put(char character) {
    rp_buffer_append(&json, &character, 1);
}

static void put_string(const char *text) {
    put('"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
            rp_buffer_print(&json, "\\u%04x", *text);
        } else {
            put(*text);
        }
    }
    put('"');
}

static void begin_value(const char *key) {
    if (comma_due) put(',');
    comma_due = true;
    if (!key) return;
    put_string(key);
    put(':');
}

void rp_json_open(const char *key, char bracket) {
    begin_value(key);
    put(bracket);
    comma_due = false;
}

void rp_json_close(char bracket) {
    put(bracket);
    comma_due = true;
}

void rp_json_number(const char *key, int64_t value) {
    begin_value(key);
    rp_buffer_print(&json, "%" PRId64, value);
}

void rp_json_fraction(const char *key, float value) {
    begin_value(key);
    rp_buffer_print(&json, "%g", isfinite(value) ? value : 0);
}

void rp_json_bool(const char *key, bool value) {
    begin_value(key);
    rp_buffer_print(&json, "%s", value ? "true" : "false");
}

void rp_json_text(const char *key, const char *text) {
    begin_value(key);
    if (text) {
        put_string(text);
    } else {
        rp_buffer_print(&json, "null");
    }
}

const rp_bytes *rp_json_reply(void) {
    const rp_bytes *reply = rp_web_reply(rp_buffer_bytes(&json));
    json.size = 0;
    comma_due = false;
    return reply;
}
