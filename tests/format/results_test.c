#include "format/results.h"
#include "support/testing.h"

static void any_bytes_in_a_games_texts_give_valid_json(void **state) {
    (void)state;
    rp_game game = *test_game("arena");
    game.title = "Caf\xe9 \"\\\n";
    game.summary = "Café";
    json_t *object = rp_game_json(&game, NULL);
    assert_string_equal(json_string_value(json_object_get(object, "title")), "Caf? \"\\\n");
    assert_string_equal(json_string_value(json_object_get(object, "summary")), "Café");
    assert_true(json_is_null(json_object_get(object, "build")));
    json_decref(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_in_a_games_texts_give_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
