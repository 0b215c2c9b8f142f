// The plane geometry that flattening a scene needs.
#pragma once

#include "core/primitive.h"

/// Takes (x, y) to x * `x_axis` + y * `y_axis` + `offset`.
typedef struct rp_transform {
    rp_vec2 x_axis, y_axis, offset;
} rp_transform;

static inline rp_vec2 rp_transform_point(const rp_transform *transform, float x, float y) {
    return (rp_vec2){x * transform->x_axis.x + y * transform->y_axis.x + transform->offset.x,
                     x * transform->x_axis.y + y * transform->y_axis.y + transform->offset.y};
}

/// `parent`, after an element's own scale, rotation and position.
rp_transform rp_transform_place(const rp_transform *parent, const rp_element *element);

/// Not finite if `transform` flattens the plane.
rp_transform rp_transform_inverse(const rp_transform *transform);

/// Where a box lands.
rp_quad rp_transform_box(const rp_transform *transform, rp_box box);

/// Empty if any point is not finite.
rp_box rp_points_bounds(const rp_vec2 *points, int count);
rp_box rp_quad_bounds(rp_quad quad);
rp_box rp_box_intersect(rp_box a, rp_box b);

static inline bool rp_box_is_empty(rp_box box) {
    return !(box.left < box.right && box.top < box.bottom);
}

/// Whether its sides run along the axes, though it may be mirrored or turned by quarters.
static inline bool rp_quad_is_upright(rp_quad quad) {
    return (quad.across.y == quad.origin.y && quad.down.x == quad.origin.x) ||
           (quad.across.x == quad.origin.x && quad.down.y == quad.origin.y);
}

static inline rp_vec2 rp_quad_far_corner(rp_quad quad) {
    return (rp_vec2){quad.across.x + (quad.down.x - quad.origin.x),
                     quad.down.y + (quad.across.y - quad.origin.y)};
}
