#include "kit/collision.h"
#include "support/testing.h"

#include <reprise/random.h>

enum { SIDE = 12, DOOR = 32 };

static rp_terrain terrain_of(const uint8_t *cells) {
    return (rp_terrain){cells, SIDE, SIDE, 16, 16, .ledges = RP_TERRAIN_ONE_WAY};
}

static rp_aabb box_at(int x, int y) {
    return (rp_aabb){RP_FIXED(x), RP_FIXED(y), RP_FIXED(10), RP_FIXED(14)};
}

/// Looks at every cell, and so shares no arithmetic with the sweep.
static bool is_in_rock(const rp_terrain *terrain, rp_aabb box) {
    rp_fixed width = RP_FIXED(terrain->tile_width), height = RP_FIXED(terrain->tile_height);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        rp_aabb cell = {column * width, row * height, width, height};
        if (terrain->cells[i] & RP_TERRAIN_SOLID && rp_boxes_overlap(box, cell)) return true;
    }
    return box.x < 0 || box.y < 0 || box.x + box.width > SIDE * width ||
           box.y + box.height > SIDE * height;
}

/// From a 65536th of a pixel to a thousand million pixels, either way.
static rp_fixed any_speed(rp_random *random) {
    int bits = rp_random_below(random, 47);
    return (int64_t)rp_random_next(random) / (INT64_MAX >> bits);
}

static void nothing_ends_in_a_solid_tile_or_beyond_a_wall_at_any_speed(void **state) {
    (void)state;
    enum { WALL = 7 };
    rp_random random = {1};
    int sweeps = 0;
    for (int world = 0; world < 2000; world++) {
        uint8_t cells[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) {
            int roll = rp_random_below(&random, 12);
            cells[i] = i % SIDE == WALL || i / SIDE == WALL ? RP_TERRAIN_SOLID
                       : roll < 3                           ? roll
                                                            : 0;
        }
        rp_terrain terrain = terrain_of(cells);
        terrain.tile_width = rp_random_between(&random, 1, 24);
        terrain.tile_height = rp_random_between(&random, 1, 24);
        const rp_fixed width = RP_FIXED(terrain.tile_width), height = RP_FIXED(terrain.tile_height);
        rp_aabb box = {2 * width, 2 * height};
        box.width = rp_random_between(&random, 1, (int32_t)(2 * width));
        box.height = rp_random_between(&random, 1, (int32_t)(2 * height));
        if (is_in_rock(&terrain, box)) continue;
        for (int move = 0; move < 40; move++, sweeps++) {
            rp_aabb before = box;
            rp_fixed dx = any_speed(&random), dy = any_speed(&random);
            unsigned hits = rp_sweep(&terrain, &box, dx, dy);
            assert_false(is_in_rock(&terrain, box));
            assert_true(box.x < WALL * width && box.y < WALL * height);
            assert_int_equal(box.x != before.x + dx, (hits & (RP_HIT_LEFT | RP_HIT_RIGHT)) != 0);
            assert_int_equal(box.y != before.y + dy, (hits & (RP_HIT_CEILING | RP_HIT_FLOOR)) != 0);
        }
    }
    assert_true(sweeps > 40000);
}

static void a_box_stops_flush_and_slides_on(void **state) {
    (void)state;
    const uint8_t cells[SIDE * SIDE] = {0};
    rp_terrain terrain = terrain_of(cells);
    rp_aabb box = box_at(20, 20);
    assert_int_equal(rp_sweep(&terrain, &box, RP_FIXED(-100), RP_FIXED(50)), RP_HIT_LEFT);
    assert_int_equal(box.x, 0);
    assert_int_equal(box.y, RP_FIXED(70));
}

static void a_fast_box_keeps_to_its_line(void **state) {
    (void)state;
    // Across and then down would meet this, and so would down and then across.
    const uint8_t cells[SIDE * SIDE] = {[5] = RP_TERRAIN_SOLID, [5 * SIDE] = RP_TERRAIN_SOLID};
    rp_terrain terrain = terrain_of(cells);
    rp_aabb box = box_at(0, 0);
    assert_int_equal(rp_sweep(&terrain, &box, RP_FIXED(150), RP_FIXED(150)), 0);
}

static void a_one_way_tile_stops_only_what_comes_down_on_it(void **state) {
    (void)state;
    const uint8_t cells[SIDE * SIDE] = {[5 * SIDE + 1] = RP_TERRAIN_ONE_WAY};
    rp_terrain terrain = terrain_of(cells);
    rp_aabb box = box_at(0, 81);
    assert_int_equal(rp_sweep(&terrain, &box, RP_FIXED(18), 0), 0);
    assert_int_equal(rp_sweep(&terrain, &box, 0, RP_FIXED(30)), 0);
    assert_int_equal(rp_sweep(&terrain, &box, 0, RP_FIXED(-100)), 0);
    assert_int_equal(rp_sweep(&terrain, &box, 0, RP_FIXED(9000)), RP_HIT_FLOOR);
    assert_int_equal(box.y + box.height, RP_FIXED(80));
    terrain.ledges = 0;
    assert_int_equal(rp_sweep(&terrain, &box, 0, RP_FIXED(30)), 0);
}

static void a_games_own_flag_is_a_wall_only_while_it_says_so(void **state) {
    (void)state;
    const uint8_t cells[SIDE * SIDE] = {[2] = DOOR};
    rp_terrain terrain = terrain_of(cells);
    rp_aabb box = box_at(0, 0);
    terrain.walls = DOOR;
    assert_int_equal(rp_sweep(&terrain, &box, RP_FIXED(30), 0), RP_HIT_RIGHT);
    assert_int_equal(rp_terrain_under(&terrain, box), 0);
    terrain.walls = 0;
    assert_int_equal(rp_sweep(&terrain, &box, 1, 0), 0);
    assert_int_equal(rp_terrain_under(&terrain, box), DOOR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_ends_in_a_solid_tile_or_beyond_a_wall_at_any_speed),
        cmocka_unit_test(a_box_stops_flush_and_slides_on),
        cmocka_unit_test(a_fast_box_keeps_to_its_line),
        cmocka_unit_test(a_one_way_tile_stops_only_what_comes_down_on_it),
        cmocka_unit_test(a_games_own_flag_is_a_wall_only_while_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
