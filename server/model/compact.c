#include "model/compact.h"

#include <string.h>

void rp_compact_split(rp_bytes json, rp_buffer *items) {
    items->size = 0;
    for (size_t at = 1, start = 1, depth = 0; at < json.size; at++) {
        uint8_t mark = json.data[at];
        if (mark == '"') {
            for (at++; at < json.size && json.data[at] != '"'; at++) at += json.data[at] == '\\';
        } else if (!depth && (mark == ',' || mark == '}' || mark == ']')) {
            rp_bytes item = {json.data + start, at - start};
            if (item.size) *(rp_bytes *)rp_buffer_extend(items, sizeof item) = item;
            if (mark != ',') return;
            start = at + 1;
        } else {
            depth += (mark == '{' || mark == '[') - (mark == '}' || mark == ']');
        }
    }
}

rp_bytes rp_compact_member(const rp_buffer *items, const char *name) {
    size_t length = strlen(name), start = length + strlen("\"\":");
    for (int i = 0; i < RP_LENGTH(rp_bytes, items); i++) {
        rp_bytes item = RP_ITEMS(rp_bytes, items)[i];
        if (item.size <= start || item.data[length + 1] != '"' ||
            memcmp(item.data + 1, name, length) != 0) {
            continue;
        }
        size_t quote = item.data[start] == '"';
        return rp_bytes_from(rp_bytes_up_to(item, item.size - quote), start + quote);
    }
    return (rp_bytes){0};
}
