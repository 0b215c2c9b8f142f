// What a page reads straight from memory, and the numbers that it passes. If one of these fails, a
// change has broken docs/build-interface.md, and so every page.
#include "core/primitive.h"

#include <assert.h>

#define AT(type, field, offset) \
    static_assert(offsetof(type, field) == (offset), #field " has moved")

static_assert(RP_ROLE_PLAYER == 0 && RP_ROLE_SPECTATOR == 1 && RP_ROLE_REPLAY == 2, "roles");
static_assert(RP_ALIGN_LEFT == 0 && RP_ALIGN_CENTER == 1 && RP_ALIGN_RIGHT == 2, "alignments");
static_assert(RP_PRIMITIVE_CLIP == 0 && RP_PRIMITIVE_BOX == 1 && RP_PRIMITIVE_POLYGON == 2 &&
                  RP_PRIMITIVE_IMAGE == 3 && RP_PRIMITIVE_TEXT == 4,
              "kinds of primitive");

static_assert(sizeof(rp_mark) == 8, "a mark's size");
AT(rp_mark, seat, 4);
AT(rp_mark, kind, 6);

AT(rp_primitive, size, 4);
AT(rp_primitive, color, 8);
AT(rp_box_primitive, box, 12);
AT(rp_polygon_primitive, point_count, 12);
AT(rp_polygon_primitive, second_contour, 16);
AT(rp_polygon_primitive, points, 20);
AT(rp_image_primitive, quad, 12);
AT(rp_image_primitive, source, 36);
AT(rp_image_primitive, smooth, 52);
AT(rp_image_primitive, asset_index, 56);
AT(rp_text_primitive, em, 12);
AT(rp_text_primitive, align, 36);
AT(rp_text_primitive, font_index, 40);
AT(rp_text_primitive, length, 44);

#ifdef __wasm__ // These follow a pointer.
AT(rp_text_primitive, text, 52);
AT(rp_bytes, size, 4);
#endif
