#include "paint/offscreen.h"
#include "support/testing.h"

#include <math.h>
#include <reprise/random.h>

enum { SIDE = 96 };

typedef struct easel {
    rp_offscreen offscreen;
    rp_picture *picture;
} easel;

static int open_easel(void **state) {
    easel *made = *state = RP_NEW(easel);
    made->picture = rp_picture_create();
    return !rp_offscreen_open(&made->offscreen, SIDE, SIDE, &(rp_error){""});
}

static int close_easel(void **state) {
    easel *made = *state;
    rp_offscreen_close(&made->offscreen);
    rp_picture_destroy(made->picture);
    free(made);
    return 0;
}

static const uint32_t *paint(easel *at) {
    rp_picture_end(at->picture);
    return (const void *)rp_offscreen_paint(&at->offscreen, at->picture).data;
}

static void a_pixel_is_as_bright_as_it_is_covered(void **state) {
    easel *at = *state;
    const rp_vec2 centre = {20.3F, 50.6F}; // So that the window's edge cuts it.
    const float radius = 30;
    rp_draw_circle(rp_picture_begin(at->picture, SIDE, SIDE), centre.x, centre.y, radius, ~0U);
    const uint32_t *pixels = paint(at);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float depth = radius - hypotf(x + 0.5F - centre.x, y + 0.5F - centre.y);
            float cover = SDL_clamp(depth + 0.5F, 0, 1);
            assert_float_equal((pixels[y * SIDE + x] & 0xff) / 255.0F, cover, 0.12);
        }
    }
}

static void tiles_meet_with_no_seam_at_any_zoom(void **state) {
    easel *at = *state;
    const rp_tileset tiles = {test_game("gallery")->assets[0], 8, 8, .margin = 1, .spacing = 2};
    uint16_t cells[20 * 20];
    for (int i = 0; i < RP_COUNT(cells); i++) cells[i] = (uint16_t)((1 + i % 3) | i % 8 << 13);
    rp_random random = {1};
    for (int round = 0; round < 100; round++) {
        float zoom = 0.8F + (float)rp_random_below(&random, 500) / 100;
        float offset = (float)rp_random_below(&random, 2000) / 100;
        rp_rect visible = {offset, offset / 2, SIDE / zoom, SIDE / zoom};
        rp_draw_tile_map(rp_picture_begin(at->picture, SIDE, SIDE), &tiles,
                         (rp_tile_grid){cells, 20, 20}, visible, 0, 0)
            ->scale = (rp_vec2){zoom, zoom};
        const uint32_t *pixels = paint(at);
        // Neither the black behind the map nor the magenta between the tiles has any green.
        for (int i = 0; i < SIDE * SIDE; i++) assert_int_not_equal(pixels[i] & 0xff00, 0);
    }
}

static float any_number(rp_random *random) {
    static const float odd[] = {0, -0.0F, 1e-30F, 1e9F, -1e9F, 3e38F, -3e38F, INFINITY, NAN};
    if (!rp_random_below(random, 12)) return odd[rp_random_below(random, RP_COUNT(odd))];
    return (float)rp_random_between(random, -200, 1000) / 10;
}

static rp_element *draw_anything(rp_scene *scene, rp_random *random, const rp_tileset *tiles) {
    static const uint16_t cells[] = {1, 2, 0xffff, 0x2003};
    float n[6];
    for (int i = 0; i < RP_COUNT(n); i++) n[i] = any_number(random);
    const rp_vec2 points[] = {{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[0], n[1]}};
    rp_rect rect = {n[2], n[3], n[4], n[5]};
    switch (rp_random_below(random, 6)) {
    case 0: return rp_draw_rect(scene, n[0], n[1], n[2], n[3], ~0U);
    case 1: return rp_draw_ellipse(scene, n[0], n[1], n[2], n[3], ~0U);
    case 2: return rp_draw_path(scene, points, rp_random_below(random, 5), ~0U);
    case 3: return rp_draw_text(scene, n[0], n[1], n[2], ~0U, "a\xff\xc3");
    case 4: return rp_draw_image_part(scene, tiles->image, rect, n[0], n[1]);
    default: return rp_draw_tile_map(scene, tiles, (rp_tile_grid){cells, 2, 2}, rect, n[0], n[1]);
    }
}

static void no_number_paints_outside_the_clip(void **state) {
    easel *at = *state;
    const rp_tileset tiles = {test_game("gallery")->assets[0], 8, 8};
    rp_random random = {2};
    for (int round = 0; round < 400; round++) {
        rp_scene *scene = rp_picture_begin(at->picture, SIDE, SIDE);
        rp_begin_clip(scene, 8, 8, SIDE - 16, SIDE - 16);
        for (int i = 0; i < 20; i++) {
            rp_element *element = draw_anything(scene, &random, &tiles);
            float *fields[] = {&element->rotation, &element->scale.x, &element->scale.y,
                               &element->pivot.x,  &element->stroke,  &element->radius};
            for (int field = 0; field < RP_COUNT(fields); field++) {
                if (!rp_random_below(&random, 4)) *fields[field] = any_number(&random);
            }
            element->closed = element->smooth = i % 2;
        }
        const uint32_t *pixels = paint(at);
        for (int i = 0; i < SIDE * SIDE; i++) {
            bool inside = rp_min(i % SIDE, i / SIDE) >= 8 && rp_max(i % SIDE, i / SIDE) < SIDE - 8;
            if (!inside && pixels[i] & 0xffffff) fail_msg("round %d, pixel %d", round, i);
        }
    }
}

static void text_is_as_wide_as_it_was_measured(void **state) {
    easel *at = *state;
    rp_draw_text(rp_picture_begin(at->picture, SIDE, SIDE), 0, 40, 15.5F, ~0U, "To a T");
    const uint32_t *pixels = paint(at);
    int64_t right = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        if ((pixels[i] & 0xff) > 64) right = rp_max(right, i % SIDE + 1);
    }
    assert_float_equal(right, rp_painter_text_width(at->offscreen.painter, NULL, "To a T", 15.5F),
                       1.5);
}

static int ink_of(easel *at, const char *text) {
    rp_draw_text(rp_picture_begin(at->picture, SIDE, SIDE), 0, 40, 24, ~0U, "%s", text);
    const uint32_t *pixels = paint(at);
    int ink = 0;
    for (int i = 0; i < SIDE * SIDE; i++) ink += (int)(pixels[i] & 0xff);
    return ink;
}

static void a_character_that_the_font_lacks_comes_from_an_installed_one(void **state) {
    // DejaVu Sans has neither letter, and would show one box for both. DejaVu Serif has them.
    const int a = ink_of(*state, "𝐴"), b = ink_of(*state, "𝐵"), x = ink_of(*state, "x");
    assert_true(a > 0 && b > 0 && a != b);
    assert_float_equal(ink_of(*state, "𝐴x𝐵"), a + x + b, 0.02 * x);
    assert_true(ink_of(*state, "\U0010fffd") > 0); // What no font has is a box.
}

/// Where the middle of a text's ink is, across.
static double centre_of(easel *at, const char *text) {
    const int ink = ink_of(at, text);
    const uint32_t *pixels = at->offscreen.surface->pixels;
    double moment = 0;
    for (int i = 0; i < SIDE * SIDE; i++) moment += (pixels[i] & 0xff) * (i % SIDE);
    return moment / ink;
}

static void right_to_left_words_begin_at_their_right(void **state) {
    // The letter yod is a small stroke, and has much less ink than shin.
#define YOD "\u05d9"
#define SHIN "\u05e9"
    assert_true(centre_of(*state, SHIN YOD YOD YOD) > centre_of(*state, YOD YOD YOD SHIN) + 3);
    // A Latin word keeps its own order, and its place before them.
    assert_true(centre_of(*state, "W..." YOD) < centre_of(*state, "...W" YOD) - 3);
    assert_true(centre_of(*state, "W" YOD YOD YOD) < centre_of(*state, YOD YOD YOD "W") - 3);
}

static void arabic_letters_join(void **state) {
    rp_painter *painter = ((easel *)*state)->offscreen.painter;
    const float alone = rp_painter_text_width(painter, NULL, "\u0628", 20);
    assert_true(rp_painter_text_width(painter, NULL, "\u0628\u0628\u0628", 20) < 2 * alone);
}

static void a_damaged_asset_is_refused_by_name(void **state) {
    easel *at = *state;
    const rp_asset damaged[] = {{"hero.png", RP_ASSET_IMAGE, 0, (const uint8_t *)"junk", 4, 8, 8},
                                {"title.ttf", RP_ASSET_FONT, 0, (const uint8_t *)"junk", 4}};
    for (int i = 0; i < RP_COUNT(damaged); i++) {
        rp_game game = {.assets = (const rp_asset *const[]){&damaged[i], NULL}};
        rp_error error;
        assert_false(rp_painter_load(at->offscreen.painter, &game, &error));
        assert_contains(error.message, damaged[i].name);
    }
    rp_painter_forget(at->offscreen.painter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_is_as_bright_as_it_is_covered),
        cmocka_unit_test(tiles_meet_with_no_seam_at_any_zoom),
        cmocka_unit_test(no_number_paints_outside_the_clip),
        cmocka_unit_test(text_is_as_wide_as_it_was_measured),
        cmocka_unit_test(a_character_that_the_font_lacks_comes_from_an_installed_one),
        cmocka_unit_test(right_to_left_words_begin_at_their_right),
        cmocka_unit_test(arabic_letters_join),
        cmocka_unit_test(a_damaged_asset_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, open_easel, close_easel);
}
