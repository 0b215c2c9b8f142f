#include "cave.h"
#include "core/bot.h"
#include "core/picture.h"
#include "core/primitive.h"

#include <math.h>

typedef struct census {
    int images, texts;
    bool has_words;
    rp_quad words; ///< Their em square.
    rp_vec2 last_image;
} census;

static census draw(const rp_view *view, const char *words) {
    rp_picture *picture = rp_picture_create();
    test_game("caverns")->draw(view->state, view,
                               rp_picture_begin(picture, view->width, view->height));
    rp_picture_end(picture);
    census found = {0};
    rp_bytes list = rp_picture_primitives(picture);
    for (const rp_primitive *each; (each = rp_primitive_take(&list));) {
        if (each->kind == RP_PRIMITIVE_IMAGE) {
            found.images++;
            found.last_image = ((const rp_image_primitive *)each)->quad.origin;
        } else if (each->kind == RP_PRIMITIVE_TEXT) {
            found.texts++;
            const rp_text_primitive *text = (const void *)each;
            if (!strstr(text->text, words)) continue;
            found.has_words = true;
            found.words = text->em;
        }
    }
    rp_picture_destroy(picture);
    return found;
}

static rp_view view_of(const cave *self, const char *names[RP_MAX_SEATS], int follow) {
    rp_view view = rp_match_view(&self->recording.match, names);
    view.width = 1260;
    view.height = 720;
    view.follow = follow;
    return view;
}

static void the_first_screen_names_the_players_own_keys(void **state) {
    (void)state;
    const char *names[RP_MAX_SEATS];
    cave self = enter("hollow", 1, 0);
    rp_view view = view_of(&self, names, 0);
    assert_false(draw(&view, "jump").has_words); // To a spectator.
    view.keys = (const rp_keys *[]){&(rp_keys){.names[JUMP] = "Q"}};
    assert_true(draw(&view, "Q: jump").has_words);
    play(&self, 0, 10 * TICK_RATE);
    assert_false(draw(&view, "Q: jump").has_words);
    leave(&self);
}

static void long_names_of_heroes_who_stand_close_do_not_overlap(void **state) {
    (void)state;
    const char *names[RP_MAX_SEATS];
    cave self = enter("hollow", 4, 0);
    rp_view view = view_of(&self, names, 0);
    names[1] = "Wolfgang Amadeus 1", names[2] = "Wolfgang Amadeus 2",
    names[3] = "Wolfgang Amadeus 3";
    for (int seat = 1; seat < 4; seat++) {
        self.world->heroes[seat].body.x = self.world->heroes[0].body.x + RP_FIXED(22) * seat;
        self.world->heroes[seat].body.y = self.world->heroes[0].body.y - RP_FIXED(6) * (seat == 1);
    }
    for (int seat = 1; seat < 4; seat++) {
        rp_quad one = draw(&view, names[seat]).words, next = draw(&view, names[seat % 3 + 1]).words;
        assert_true(fabsf(one.origin.y - next.origin.y) >= one.down.y - one.origin.y);
    }
    leave(&self);
}

static void the_gem_count_drops_its_target_once_that_is_met(void **state) {
    (void)state;
    const char *names[RP_MAX_SEATS];
    cave self = enter("hollow", 1, 0);
    rp_view view = view_of(&self, names, 0);
    self.world->gems = 17;
    assert_true(draw(&view, "17/18").has_words);
    put_at(&self, 0, fixture(&self, GEM, 0));
    play(&self, 0, 1);
    assert_false(draw(&view, "/18").has_words);
    leave(&self);
}

static void following_everyone_shows_players_who_are_far_apart(void **state) {
    (void)state;
    const char *names[RP_MAX_SEATS];
    cave self = enter("hollow", 2, 0);
    put_at(&self, 1, fixture(&self, EXIT, 0));
    self.world->enemy_count = 0;
    play(&self, 0, 90);
    rp_view first = view_of(&self, names, 0), all = view_of(&self, names, RP_FOLLOW_ALL);
    assert_false(draw(&first, "18 more").has_words);
    assert_true(draw(&all, "18 more").has_words);
    assert_true(draw(&all, "p1").has_words);
    leave(&self);
}

static void a_ghost_is_one_sprite_under_the_live_camera_and_moves_between_ticks(void **state) {
    (void)state;
    const char *names[RP_MAX_SEATS];
    cave live = enter("hollow", 1, 0), ghost = enter("hollow", 1, 0);
    play(&ghost, HOLD(RIGHT), 20);
    cavern previous = *ghost.world;
    play(&ghost, HOLD(RIGHT), 1);
    rp_view under = view_of(&live, names, 0), view = view_of(&ghost, names, 0);
    view.ghost_under = &under;
    census now = draw(&view, "");
    assert_int_equal(now.images, 1);
    assert_int_equal(now.texts, 0);

    const float zoom = 3;
    view.previous = &previous;
    view.blend = 0.5F;
    assert_float_equal(draw(&view, "").last_image.x, now.last_image.x - zoom, 0.01F);
    leave(&live);
    leave(&ghost);
}

static void whole_matches_are_drawn_in_any_viewport_and_every_sound_is_heard(void **state) {
    (void)state;
    const rp_game *game = test_game("caverns");
    const rp_vec2 sizes[] = {{1280, 720}, {360, 780}, {3000, 200}, {40, 40}};
    const char *names[RP_MAX_SEATS];
    uint64_t heard = 0;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        cave self = enter(game->modes.items[level].name, 3, 1);
        rp_bot bot = {0};
        for (int tick = 0; self.recording.status == RP_STATUS_LIVE && tick < 9000; tick++) {
            hold(&self, 1, HOLD(RIGHT)); // Into the first hazard.
            play(&self, rp_bot_play(&bot, &self.recording.match, 0).held, 1);
            if (tick % 23) continue;
            rp_view view = view_of(&self, names, tick % 3 - 1);
            view.width = sizes[tick % 4].x;
            view.height = sizes[tick % 4].y;
            assert_in_range(draw(&view, "").images, 10, 20000);
            rp_sounds wanted = {0};
            game->sound(self.world, &view, &wanted);
            for (int i = 0; i < wanted.count; i++)
                heard |= UINT64_C(1) << wanted.items[i].asset->index;
        }
        rp_bot_free(&bot);
        leave(&self);
    }
    for (const rp_asset *const *asset = game->assets; *asset; asset++) {
        assert_int_equal(heard >> (*asset)->index & 1, (*asset)->kind == RP_ASSET_SOUND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_screen_names_the_players_own_keys),
        cmocka_unit_test(long_names_of_heroes_who_stand_close_do_not_overlap),
        cmocka_unit_test(the_gem_count_drops_its_target_once_that_is_met),
        cmocka_unit_test(following_everyone_shows_players_who_are_far_apart),
        cmocka_unit_test(a_ghost_is_one_sprite_under_the_live_camera_and_moves_between_ticks),
        cmocka_unit_test(whole_matches_are_drawn_in_any_viewport_and_every_sound_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
