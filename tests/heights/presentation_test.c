#include "core/picture.h"
#include "core/primitive.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

/// The em square of the first text that is `words`, or one of no height.
static rp_quad find_text(const rp_view *view, const char *words) {
    rp_picture *picture = rp_picture_create();
    test_game("heights")->draw(view->state, view,
                               rp_picture_begin(picture, view->width, view->height));
    rp_picture_end(picture);
    rp_quad found = {0};
    rp_bytes list = rp_picture_primitives(picture);
    for (const rp_primitive *each; !found.down.y && (each = rp_primitive_take(&list));) {
        const rp_text_primitive *text = (const void *)each;
        if (each->kind == RP_PRIMITIVE_TEXT && strcmp(text->text, words) == 0) found = text->em;
    }
    rp_picture_destroy(picture);
    return found;
}

static void the_start_has_own_keys_and_names_that_keep_apart(void **state) {
    (void)state;
    const rp_game *game = test_game("heights");
    rp_header header = test_header(game, NULL, 8, 1);
    rp_match match;
    assert_true(rp_match_start(&match, game, &header, &(rp_error){""}));
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(&match, names);
    view.width = 1280, view.height = 720, view.follow = 0;
    assert_true(find_text(&view, "Jump").down.y == 0); // To a spectator.
    view.keys = (const rp_keys *[RP_MAX_SEATS]){&(rp_keys){.names = {"J", "L", "Q"}}};
    assert_true(find_text(&view, "Q").origin.x > find_text(&view, "L").origin.x);
    assert_true(find_text(&view, "Q").origin.x < find_text(&view, "Jump").origin.x);

    names[1] = "A long name, one", names[2] = "A long name, two";
    const rp_quad one = find_text(&view, names[1]), two = find_text(&view, names[2]);
    assert_true(one.down.y > one.origin.y);
    assert_true(fabsf(one.origin.y - two.origin.y) >= one.down.y - one.origin.y);
    rp_match_free(&match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_start_has_own_keys_and_names_that_keep_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
