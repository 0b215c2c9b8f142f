// Keeps labels, such as the names over characters, from covering each other.
#pragma once

#include <reprise/reprise.h>

enum { RP_MAX_LABELS = 32 };

/// Those placed so far. Begin each frame with a zeroed one.
typedef struct rp_labels {
    int count;
    rp_vec2 centres[RP_MAX_LABELS];
    float widths[RP_MAX_LABELS];
} rp_labels;

/// About how wide a text is in the built-in font, in font sizes.
float rp_text_ems(const char *text);

/// Where to centre `text`: at `wanted`, or as far above it as clears the earlier labels.
rp_vec2 rp_place_label(rp_labels *labels, rp_vec2 wanted, float font_size, const char *text);
