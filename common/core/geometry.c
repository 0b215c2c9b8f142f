#include "core/geometry.h"

#include <math.h>

/// A quarter turn is never exact as a float, but what it turns should stay upright.
static float without_residue(float value) {
    return fabsf(value) < 1e-6F ? 0 : value;
}

rp_transform rp_transform_place(const rp_transform *parent, const rp_element *element) {
    float cosine = 1, sine = 0;
    if (element->rotation != 0) {
        cosine = without_residue(cosf(element->rotation));
        sine = without_residue(sinf(element->rotation));
    }
    rp_vec2 scale = element->scale, pivot = element->pivot;
    rp_transform own = {{cosine * scale.x, sine * scale.x}, {-sine * scale.y, cosine * scale.y}};
    rp_vec2 moved_pivot = rp_transform_point(&own, pivot.x, pivot.y);
    rp_transform linear = {parent->x_axis, parent->y_axis};
    return (rp_transform){
        rp_transform_point(&linear, own.x_axis.x, own.x_axis.y),
        rp_transform_point(&linear, own.y_axis.x, own.y_axis.y),
        rp_transform_point(parent, element->position.x + (pivot.x - moved_pivot.x),
                           element->position.y + (pivot.y - moved_pivot.y)),
    };
}

rp_transform rp_transform_inverse(const rp_transform *transform) {
    rp_vec2 x_axis = transform->x_axis, y_axis = transform->y_axis;
    float area = x_axis.x * y_axis.y - x_axis.y * y_axis.x;
    rp_transform inverse = {{y_axis.y / area, -x_axis.y / area},
                            {-y_axis.x / area, x_axis.x / area}};
    inverse.offset = rp_transform_point(&inverse, -transform->offset.x, -transform->offset.y);
    return inverse;
}

rp_quad rp_transform_box(const rp_transform *transform, rp_box box) {
    return (rp_quad){rp_transform_point(transform, box.left, box.top),
                     rp_transform_point(transform, box.right, box.top),
                     rp_transform_point(transform, box.left, box.bottom)};
}

rp_box rp_points_bounds(const rp_vec2 *points, int count) {
    rp_box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const rp_vec2 *point = points; point < points + count; point++) {
        if (!isfinite(point->x) || !isfinite(point->y)) return (rp_box){0};
        if (point->x < bounds.left) bounds.left = point->x;
        if (point->x > bounds.right) bounds.right = point->x;
        if (point->y < bounds.top) bounds.top = point->y;
        if (point->y > bounds.bottom) bounds.bottom = point->y;
    }
    return bounds;
}

rp_box rp_quad_bounds(rp_quad quad) {
    // Three corners are enough for an upright one, and the fourth would add a rounding error.
    const rp_vec2 corners[] = {quad.origin, quad.across, quad.down, rp_quad_far_corner(quad)};
    return rp_points_bounds(corners, rp_quad_is_upright(quad) ? 3 : 4);
}

rp_box rp_box_intersect(rp_box a, rp_box b) {
    return (rp_box){a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                    a.right < b.right ? a.right : b.right,
                    a.bottom < b.bottom ? a.bottom : b.bottom};
}
