#include "core/picture.h"
#include "kit/camera.h"
#include "support/testing.h"

static void a_camera_moves_only_when_its_target_leaves_the_dead_zone(void **state) {
    (void)state;
    const rp_dead_zone zone = {RP_FIXED(20), RP_FIXED(10)};
    rp_camera camera = {0};
    for (int tick = 0; tick < 200; tick++) {
        rp_camera_follow(&camera, RP_FIXED(19), RP_FIXED(-50.5), zone);
    }
    assert_int_equal(camera.x, 0);
    assert_int_equal(rp_fixed_floor(camera.y), -41);
}

static void a_sight_stays_on_the_map_and_centres_one_that_is_too_small(void **state) {
    (void)state;
    const rp_level level = {.columns = 100, .rows = 5, .tile_width = 10, .tile_height = 10};
    const rp_rect area = {0, 0, 400, 200};
    rp_picture *picture = rp_picture_create();
    const int focuses[] = {-50, 500, 990}, lefts[] = {0, 400, 800};
    for (int i = 0; i < RP_COUNT(focuses); i++) {
        rp_scene *scene = rp_picture_begin(picture, area.width, area.height);
        rp_sight sight = rp_begin_sight(scene, NULL, &level, (rp_vec2){focuses[i], 0}, area, 2);
        assert_int_equal((int)sight.visible.x, lefts[i]);
        assert_int_equal((int)sight.visible.y, -25);
        assert_true(rp_in_sight(&sight, (rp_vec2){lefts[i] + 204, 0}, 5));
        assert_false(rp_in_sight(&sight, (rp_vec2){lefts[i] + 206, 0}, 5));
    }
    rp_picture_destroy(picture);
}

static void panes_cover_the_screen_and_do_not_overlap(void **state) {
    (void)state;
    const rp_rect screens[] = {{0, 0, 1280, 720}, {0, 0, 361, 781}, {0, 0, 3000, 300}};
    for (int i = 0; i < RP_COUNT(screens); i++) {
        for (int count = 1; count <= 9; count++) {
            float covered = 0;
            for (int index = 0; index < count; index++) {
                rp_rect a = rp_split_screen(screens[i], count, index, 0, 1);
                covered += a.width * a.height;
                for (int other = 0; other < index; other++) {
                    rp_rect b = rp_split_screen(screens[i], count, other, 0, 1);
                    assert_true(b.x + b.width <= a.x || b.y + b.height <= a.y);
                }
            }
            assert_int_equal(covered, screens[i].width * screens[i].height);
        }
    }
    assert_int_equal(rp_split_screen(screens[0], 2, 1, 0, 1).x, 640);
    assert_int_equal(rp_split_screen(screens[1], 2, 1, 0, 1).x, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_moves_only_when_its_target_leaves_the_dead_zone),
        cmocka_unit_test(a_sight_stays_on_the_map_and_centres_one_that_is_too_small),
        cmocka_unit_test(panes_cover_the_screen_and_do_not_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
