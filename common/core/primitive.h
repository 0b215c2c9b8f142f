// What a painter is given: a list of records, in the viewport's units.
//
// A page reads the same bytes from a game's WebAssembly, however old that build is: see
// docs/build-interface.md. So kinds may be added, and no record may change.
#pragma once

#include "core/memory.h"

#include <reprise/game.h>

typedef enum rp_primitive_kind {
    RP_PRIMITIVE_CLIP,    ///< An rp_box_primitive that bounds all that follows, until the next.
    RP_PRIMITIVE_BOX,     ///< An rp_box_primitive.
    RP_PRIMITIVE_POLYGON, ///< An rp_polygon_primitive.
    RP_PRIMITIVE_IMAGE,   ///< An rp_image_primitive.
    RP_PRIMITIVE_TEXT,    ///< An rp_text_primitive.
} rp_primitive_kind;

/// How each record begins.
typedef struct rp_primitive {
    uint32_t kind;
    uint32_t size; ///< Of the whole record: a multiple of 8.
    rp_color color;
} rp_primitive;

typedef struct rp_box {
    float left, top, right, bottom;
} rp_box;

/// A parallelogram, by where a unit square's (0, 0), (1, 0) and (0, 1) land.
typedef struct rp_quad {
    rp_vec2 origin, across, down;
} rp_quad;

/// An upright rectangle. Painters round it to whole pixels, but to no less than one, so that
/// neighbours meet with no seam.
typedef struct rp_box_primitive {
    rp_primitive head;
    rp_box box;
} rp_box_primitive;

/// One closed contour, or two, filled by the nonzero rule.
typedef struct rp_polygon_primitive {
    rp_primitive head;
    uint32_t point_count;
    uint32_t second_contour; ///< Its first point, or `point_count`.
    rp_vec2 points[];
} rp_polygon_primitive;

/// A painter rounds the corners to whole pixels if the sides are upright.
typedef struct rp_image_primitive {
    rp_primitive head;
    rp_quad quad;
    rp_rect source; ///< Inside the image.
    uint32_t smooth;
    uint32_t asset_index;
    const rp_asset *asset;
} rp_image_primitive;

typedef struct rp_text_primitive {
    rp_primitive head;
    rp_quad em;         ///< A square of the font's size, with its origin on the baseline.
    uint32_t align;     ///< An rp_align: which part of the line is at the origin.
    int32_t font_index; ///< -1 for the built-in font.
    uint32_t length;
    const rp_asset *font;
    char text[]; ///< UTF-8, with a NUL after `length` bytes.
} rp_text_primitive;

/// Takes the first record off `list`, or returns NULL at its end.
static inline const rp_primitive *rp_primitive_take(rp_bytes *list) {
    if (!list->size) return NULL;
    const rp_primitive *first = (const void *)list->data;
    *list = rp_bytes_from(*list, first->size);
    return first;
}
