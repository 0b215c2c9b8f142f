// The edges of shapes and strokes, as polygons.
#pragma once

#include "core/geometry.h"

/// Fills the empty `points` with the contours that enclose a rectangle, an ellipse or a path, or
/// its stroke, as placed by `transform`. Returns how many points the first contour has.
int rp_trace_contours(rp_buffer *points, const rp_element *shape, const rp_transform *transform);
