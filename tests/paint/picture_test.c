#include "core/geometry.h"
#include "core/picture.h"
#include "support/testing.h"

#include <math.h>

static const rp_asset sheet = {"sheet.png", RP_ASSET_IMAGE, .index = 3, .width = 32, .height = 16};
static const rp_tileset tiles = {&sheet, 16, 16};
static const rp_color white = 0xffffffff;

static int create(void **state) {
    *state = rp_picture_create();
    return 0;
}

static int destroy(void **state) {
    rp_picture_destroy(*state);
    return 0;
}

/// Ends the picture, and gives its `index`th primitive of a kind, or NULL.
static const void *nth(rp_picture *picture, rp_primitive_kind kind, int index) {
    rp_picture_end(picture);
    rp_bytes list = rp_picture_primitives(picture);
    for (const rp_primitive *head; (head = rp_primitive_take(&list));) {
        if (head->kind == kind && index-- == 0) return head;
    }
    return NULL;
}

static void assert_box(rp_box box, float left, float top, float right, float bottom) {
    assert_float_equal(box.left, left, 1e-3);
    assert_float_equal(box.top, top, 1e-3);
    assert_float_equal(box.right, right, 1e-3);
    assert_float_equal(box.bottom, bottom, 1e-3);
}

static rp_box nth_box(rp_picture *picture, rp_primitive_kind kind, int index) {
    const rp_box_primitive *box = nth(picture, kind, index);
    assert_non_null(box);
    return box->box;
}

static float area_of(const rp_polygon_primitive *polygon) {
    float twice = 0;
    for (uint32_t i = 0; i < polygon->point_count; i++) {
        uint32_t next = i + 1 == polygon->second_contour ? 0
                        : i + 1 == polygon->point_count  ? polygon->second_contour
                                                         : i + 1;
        rp_vec2 a = polygon->points[i], b = polygon->points[next];
        twice += a.x * b.y - b.x * a.y;
    }
    return fabsf(twice) / 2;
}

static void nested_groups_place_and_tint_what_they_hold(void **state) {
    rp_scene *scene = rp_picture_begin(*state, 500, 500);
    rp_element *outer = rp_begin_group(scene, 100, 50);
    outer->scale = (rp_vec2){2, 3};
    outer->color = 0xff0000ff;
    rp_begin_group(scene, 10, 10)->color = 0xffffff80;
    rp_draw_rect(scene, 1, 2, 4, 5, 0x80ffffff);
    rp_end_group(scene);
    rp_end_group(scene);
    rp_draw_rect(scene, 1, 2, 4, 5, white);

    assert_box(nth_box(*state, RP_PRIMITIVE_BOX, 0), 122, 86, 130, 101);
    assert_int_equal(((const rp_primitive *)nth(*state, RP_PRIMITIVE_BOX, 0))->color, 0x80000080);
    assert_box(nth_box(*state, RP_PRIMITIVE_BOX, 1), 1, 2, 5, 7);
}

static void an_element_turns_clockwise_about_its_pivot(void **state) {
    rp_element *bar = rp_draw_rect(rp_picture_begin(*state, 500, 500), 100, 100, 40, 10, white);
    bar->pivot = (rp_vec2){10, 5};
    bar->rotation = (float)M_PI / 2;
    assert_box(nth_box(*state, RP_PRIMITIVE_BOX, 0), 105, 95, 115, 135);
}

static void clips_nest_and_end_with_their_group(void **state) {
    rp_scene *scene = rp_picture_begin(*state, 500, 400);
    rp_begin_clip(scene, 10, 10, 100, 100);
    rp_begin_clip(scene, 50, -20, 100, 50);
    rp_draw_circle(scene, 0, 30, 20, white);
    rp_end_group(scene);
    rp_end_group(scene);
    rp_end_group(scene); // One too many.
    rp_draw_circle(scene, 0, 0, 20, white);
    assert_box(nth_box(*state, RP_PRIMITIVE_CLIP, 0), 60, 10, 110, 40);
    assert_box(nth_box(*state, RP_PRIMITIVE_CLIP, 1), 0, 0, 500, 400);
}

static void what_cannot_be_seen_is_left_out(void **state) {
    rp_scene *scene = rp_picture_begin(*state, 100, 100);
    rp_draw_rect(scene, 100, 0, 10, 10, white);
    rp_draw_rect(scene, 0, 0, 10, 10, 0xffffff00);
    rp_draw_circle(scene, 50, -11, 10, white);
    rp_draw_circle(scene, NAN, 50, 10, white);
    rp_draw_text(scene, 50, 200, 10, white, "below");
    rp_draw_sprite(scene, &tiles, 2, 0, 0); // The sheet has two frames.
    rp_picture_end(*state);
    assert_int_equal(rp_picture_primitives(*state).size, 0);
}

static void shapes_and_strokes_enclose_their_true_area(void **state) {
    const float pi = (float)M_PI;
    const rp_vec2 square[] = {{100, 100}, {200, 100}, {200, 100}, {200, 200}, {100, 200}};
    rp_scene *scene = rp_picture_begin(*state, 500, 500);
    rp_draw_ellipse(scene, 200, 200, 200, 100, white);
    rp_draw_circle(scene, 200, 200, 50, white)->stroke = 10;
    rp_draw_rect(scene, 0, 0, 100, 60, white)->radius = 20;
    rp_draw_rect(scene, 10, 10, 100, 60, white)->stroke = 4;
    rp_draw_line(scene, 50, 50, 110, 130, 20, white);
    rp_element *ring = rp_draw_path(scene, square, RP_COUNT(square), white);
    ring->stroke = 20;
    ring->closed = true;

    const float areas[] = {pi * 100 * 50, 2 * pi * 50 * 10,    6000 - (4 - pi) * 400,
                           320 * 4,       100 * 20 + pi * 100, 8000 - (4 - pi) * 100};
    for (int i = 0; i < RP_COUNT(areas); i++) {
        assert_float_equal(area_of(nth(*state, RP_PRIMITIVE_POLYGON, i)) / areas[i], 1, 0.005);
    }
}

static void a_tile_map_shows_exactly_its_visible_pixels(void **state) {
    enum { SIDE = 1000 };
    uint16_t *cells = rp_allocate((size_t)SIDE * SIDE, sizeof *cells);
    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = 2;
    cells[500 * SIDE + 500] |= RP_TILE_FLIP_X;
    rp_draw_tile_map(rp_picture_begin(*state, 500, 500), &tiles, (rp_tile_grid){cells, SIDE, SIDE},
                     (rp_rect){8004, 8010, 20, 16}, 100, 200);
    free(cells);

    const rp_image_primitive *flipped = nth(*state, RP_PRIMITIVE_IMAGE, 0);
    assert_box(rp_quad_bounds(flipped->quad), 100, 200, 112, 206);
    assert_true(flipped->quad.across.x < flipped->quad.origin.x);
    assert_memory_equal(&flipped->source, &((rp_rect){16, 10, 12, 6}), sizeof(rp_rect));
    const rp_image_primitive *last = nth(*state, RP_PRIMITIVE_IMAGE, 3);
    assert_box(rp_quad_bounds(last->quad), 112, 206, 120, 216);
    assert_memory_equal(&last->source, &((rp_rect){16, 0, 8, 10}), sizeof(rp_rect));
    assert_int_equal(last->asset_index, 3);
    assert_null(nth(*state, RP_PRIMITIVE_IMAGE, 4));
}

static void a_diagonal_flip_with_a_mirror_is_a_quarter_turn(void **state) {
    const uint16_t cell = 1 | RP_TILE_FLIP_DIAGONAL | RP_TILE_FLIP_X;
    rp_draw_tile_map(rp_picture_begin(*state, 99, 99), &tiles, (rp_tile_grid){&cell, 1, 1},
                     (rp_rect){0, 0, 16, 16}, 0, 0);
    const rp_image_primitive *tile = nth(*state, RP_PRIMITIVE_IMAGE, 0);
    assert_memory_equal(&tile->quad, &((rp_quad){{16, 0}, {16, 16}, {0, 0}}), sizeof(rp_quad));
}

static void text_stays_one_line(void **state) {
    rp_draw_text(rp_picture_begin(*state, 99, 99), 0, 20, 10, white, "%s\n%d", "%né", 5);
    const rp_text_primitive *text = nth(*state, RP_PRIMITIVE_TEXT, 0);
    assert_string_equal(text->text, "%né 5");
}

static void the_pointer_finds_its_cell_through_any_placement(void **state) {
    const rp_control pointer = {"pointer", RP_POINTER, .columns = 9, .rows = 3};
    rp_scene *scene = rp_picture_begin(*state, 400, 200);
    rp_begin_fitted(scene, (rp_rect){0, 0, 400, 200}, 100, 100);
    rp_pointer_area(scene, 10, 10, 90, 30);
    rp_picture_end(*state);
    assert_int_equal(rp_picture_pointer(*state, &pointer, (rp_vec2){121, 21}),
                     rp_pointer_value(0, 0));
    assert_int_equal(rp_picture_pointer(*state, &pointer, (rp_vec2){299, 79}),
                     rp_pointer_value(8, 2));
    assert_int_equal(rp_picture_pointer(*state, &pointer, (rp_vec2){119, 21}), 0);

    rp_picture_begin(*state, 400, 200);
    rp_picture_end(*state);
    assert_int_equal(rp_picture_pointer(*state, &pointer, (rp_vec2){121, 21}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_groups_place_and_tint_what_they_hold),
        cmocka_unit_test(an_element_turns_clockwise_about_its_pivot),
        cmocka_unit_test(clips_nest_and_end_with_their_group),
        cmocka_unit_test(what_cannot_be_seen_is_left_out),
        cmocka_unit_test(shapes_and_strokes_enclose_their_true_area),
        cmocka_unit_test(a_tile_map_shows_exactly_its_visible_pixels),
        cmocka_unit_test(a_diagonal_flip_with_a_mirror_is_a_quarter_turn),
        cmocka_unit_test(text_stays_one_line),
        cmocka_unit_test(the_pointer_finds_its_cell_through_any_placement),
    };
    return cmocka_run_group_tests(tests, create, destroy);
}
