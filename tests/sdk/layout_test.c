// Built games depend on these sizes, which a new field must leave as they are.
#include "support/testing.h"

#include <reprise/reprise.h>

static void structs_that_games_make_or_index_keep_their_sizes(void **state) {
    (void)state;
    if (sizeof(void *) != 8) skip();
    assert_int_equal(sizeof(rp_game), 360);
    assert_int_equal(sizeof(rp_mode), 72);
    assert_int_equal(sizeof(rp_option), 96);
    assert_int_equal(sizeof(rp_control), 88);
    assert_int_equal(sizeof(rp_column), 40);
    assert_int_equal(sizeof(rp_field), 48);
    assert_int_equal(sizeof(rp_asset), 56);
    assert_int_equal(sizeof(rp_sound), 40);
    assert_int_equal(sizeof(rp_input), 168);
    assert_int_equal(sizeof(rp_standing), 12);
    assert_int_equal(sizeof(rp_marks), 136);
    assert_int_equal(sizeof(rp_correction), 24);
    assert_int_equal(sizeof(rp_keys), 1536);
    assert_int_equal(sizeof(rp_tileset), 24);
    assert_int_equal(sizeof(rp_tile_grid), 16);
}

/// The last field of version 1 stays put only if all before it do.
static void structs_that_the_host_makes_grow_only_at_their_ends(void **state) {
    (void)state;
    if (sizeof(void *) != 8) skip();
    assert_int_equal(offsetof(rp_setup, seats), 80);
    assert_int_equal(offsetof(rp_view, ghost_under), 264);
    assert_int_equal(offsetof(rp_report, marks), 1568);
    assert_int_equal(offsetof(rp_scene, keep), 8);
    assert_int_equal(offsetof(rp_element, grid), 144);
    assert_int_equal(offsetof(rp_sounds, items), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_that_games_make_or_index_keep_their_sizes),
        cmocka_unit_test(structs_that_the_host_makes_grow_only_at_their_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
