#include "labels.h"

#include <math.h>
#include <string.h>

float rp_text_ems(const char *text) {
    float ems = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if ((*byte & 0xc0) == 0x80) continue; // The rest of a character.
        ems += *byte >= 0xe0 || strchr("mwMW", *byte) ? 1
               : strchr(" .,:'ijltfrI", *byte)        ? 0.35F
               : *byte >= 'A' && *byte <= 'Z'         ? 0.72F
                                                      : 0.63F;
    }
    return ems;
}

rp_vec2 rp_place_label(rp_labels *labels, rp_vec2 wanted, float font_size, const char *text) {
    const float width = (rp_text_ems(text) + 0.5F) * font_size, height = 1.25F * font_size;
    for (int i = 0; i < labels->count; i++) {
        const rp_vec2 other = labels->centres[i];
        const float clear_y = other.y - height;
        if (fabsf(other.x - wanted.x) < (labels->widths[i] + width) / 2 && wanted.y > clear_y &&
            wanted.y < other.y + height) {
            wanted.y = clear_y;
            i = -1; // It may now be on one that it was below.
        }
    }
    if (labels->count < RP_MAX_LABELS) {
        labels->widths[labels->count] = width;
        labels->centres[labels->count++] = wanted;
    }
    return wanted;
}
