#include "core/contour.h"

#include <math.h>

static const float half_turn = (float)M_PI;
static const float tolerance = 0.06F; ///< How far a chord may be from its arc, in the viewport.
enum { MAX_CHORDS_TO_A_TURN = 512 };

typedef struct tracer {
    rp_buffer *points;
    const rp_transform *transform;
    float zoom;
} tracer;

static void add_point(const tracer *pen, float x, float y) {
    rp_vec2 *point = rp_buffer_extend(pen->points, sizeof *point);
    *point = rp_transform_point(pen->transform, x, y);
}

/// Goes clockwise by `sweep` radians, from the unit vector `direction`.
static void add_arc(const tracer *pen, rp_vec2 centre, rp_vec2 radii, rp_vec2 direction,
                    float sweep) {
    float to_a_turn = half_turn * sqrtf(fmaxf(radii.x, radii.y) * pen->zoom / (2 * tolerance));
    int chords = (int)ceilf(fminf(to_a_turn, MAX_CHORDS_TO_A_TURN) * sweep / (2 * half_turn));
    float step = chords > 0 ? sweep / (float)chords : 0, cosine = cosf(step), sine = sinf(step);
    for (int i = 0; i <= chords; i++) {
        add_point(pen, centre.x + direction.x * radii.x, centre.y + direction.y * radii.y);
        direction = (rp_vec2){direction.x * cosine - direction.y * sine,
                              direction.x * sine + direction.y * cosine};
    }
}

/// A box whose corners are quarters of an ellipse, with every side moved out by `growth`.
static void add_rounded(const tracer *pen, rp_box box, rp_vec2 radii, float growth) {
    box = (rp_box){box.left - growth, box.top - growth, box.right + growth, box.bottom + growth};
    if (rp_box_is_empty(box)) return;
    if (radii.x > 0) radii = (rp_vec2){fmaxf(radii.x + growth, 0), fmaxf(radii.y + growth, 0)};
    float left = box.left + radii.x, right = box.right - radii.x;
    float top = box.top + radii.y, bottom = box.bottom - radii.y;
    add_arc(pen, (rp_vec2){left, top}, radii, (rp_vec2){-1, 0}, half_turn / 2);
    add_arc(pen, (rp_vec2){right, top}, radii, (rp_vec2){0, -1}, half_turn / 2);
    add_arc(pen, (rp_vec2){right, bottom}, radii, (rp_vec2){1, 0}, half_turn / 2);
    add_arc(pen, (rp_vec2){left, bottom}, radii, (rp_vec2){0, 1}, half_turn / 2);
}

static void reverse(rp_vec2 *points, int count) {
    for (int i = 0, j = count - 1; i < j; i++, j--) {
        rp_vec2 swapped = points[i];
        points[i] = points[j];
        points[j] = swapped;
    }
}

static int trace_rounded(const tracer *pen, const rp_element *shape) {
    float width = fabsf(shape->size.x), height = fabsf(shape->size.y);
    rp_vec2 corner = {fminf(shape->size.x, 0), fminf(shape->size.y, 0)};
    float radius = fminf(fmaxf(shape->radius, 0), fminf(width, height) / 2);
    rp_vec2 radii = {radius, radius};
    if (shape->kind == RP_ELEMENT_ELLIPSE) {
        radii = (rp_vec2){width / 2, height / 2};
        corner = (rp_vec2){-radii.x, -radii.y};
    }
    rp_box box = {corner.x, corner.y, corner.x + width, corner.y + height};
    float half_stroke = fmaxf(shape->stroke, 0) / 2;
    add_rounded(pen, box, radii, half_stroke);
    int outer = RP_LENGTH(rp_vec2, pen->points);
    if (outer && half_stroke > 0) {
        add_rounded(pen, box, radii, -half_stroke);
        reverse(RP_ITEMS(rp_vec2, pen->points) + outer, RP_LENGTH(rp_vec2, pen->points) - outer);
    }
    return outer;
}

typedef struct segment {
    rp_vec2 normal; ///< To its left.
    float length;
} segment;

static segment segment_between(rp_vec2 from, rp_vec2 to) {
    float x = to.x - from.x, y = to.y - from.y, length = sqrtf(x * x + y * y);
    return (segment){{y / length, -x / length}, length};
}

/// The left edge of a stroke where it turns at `corner`. Turning right round makes an end cap.
static void add_join(const tracer *pen, rp_vec2 before, rp_vec2 corner, rp_vec2 after,
                     float radius) {
    segment in = segment_between(before, corner), out = segment_between(corner, after);
    float sine = in.normal.x * out.normal.y - in.normal.y * out.normal.x;
    float cosine = in.normal.x * out.normal.x + in.normal.y * out.normal.y;
    if (sine >= 0 || cosine < -0.9999F) {
        add_arc(pen, corner, (rp_vec2){radius, radius}, in.normal, atan2f(fabsf(sine), cosine));
        return;
    }
    // On the inside the two edges cross, unless a segment is too short to reach the crossing.
    float miter = radius / (1 + cosine);
    if (-sine * miter <= fminf(in.length, out.length) / 2) {
        add_point(pen, corner.x + (in.normal.x + out.normal.x) * miter,
                  corner.y + (in.normal.y + out.normal.y) * miter);
        return;
    }
    add_point(pen, corner.x + in.normal.x * radius, corner.y + in.normal.y * radius);
    add_point(pen, corner.x, corner.y);
    add_point(pen, corner.x + out.normal.x * radius, corner.y + out.normal.y * radius);
}

/// The left edge of a stroke around a loop.
static void add_left_edge(const tracer *pen, const rp_vec2 *loop, int count, float radius) {
    for (int i = 0; i < count; i++) {
        add_join(pen, loop[i ? i - 1 : count - 1], loop[i], loop[(i + 1) % count], radius);
    }
}

static bool coincide(rp_vec2 a, rp_vec2 b) {
    return fabsf(a.x - b.x) + fabsf(a.y - b.y) < 1e-6F;
}

static int trace_stroke(const tracer *pen, const rp_element *path) {
    rp_vec2 *loop = rp_allocate(2 * (size_t)path->point_count, sizeof *loop);
    int count = 0;
    for (int i = 0; i < path->point_count; i++) {
        if (!count || !coincide(loop[count - 1], path->points[i])) loop[count++] = path->points[i];
    }
    while (path->closed && count > 1 && coincide(loop[0], loop[count - 1])) count--;

    float radius = path->stroke / 2;
    bool ring = path->closed && count > 2;
    if (count == 1) {
        add_arc(pen, loop[0], (rp_vec2){radius, radius}, (rp_vec2){1, 0}, 2 * half_turn);
    } else {
        // An open path is a loop that comes back the way it went.
        for (int i = count - 2; !ring && i > 0; i--) loop[count++] = loop[i];
        add_left_edge(pen, loop, count, radius);
    }
    int first = RP_LENGTH(rp_vec2, pen->points);
    if (ring) {
        reverse(loop, count);
        add_left_edge(pen, loop, count, radius);
    }
    free(loop);
    return first;
}

int rp_trace_contours(rp_buffer *points, const rp_element *shape, const rp_transform *transform) {
    rp_vec2 x_axis = transform->x_axis, y_axis = transform->y_axis;
    tracer pen = {points, transform, fmaxf(hypotf(x_axis.x, x_axis.y), hypotf(y_axis.x, y_axis.y))};
    if (shape->kind != RP_ELEMENT_PATH) return trace_rounded(&pen, shape);
    if (shape->point_count < 1) return 0;
    if (shape->stroke > 0) return trace_stroke(&pen, shape);
    for (int i = 0; i < shape->point_count; i++) {
        add_point(&pen, shape->points[i].x, shape->points[i].y);
    }
    return shape->point_count;
}
