#include "core/audible.h"
#include "support/testing.h"

enum { RATE = 60, NO_JUMP = -1 };

static const rp_asset music = {"music.ogg", RP_ASSET_SOUND}, beep = {"beep.wav", RP_ASSET_SOUND};

typedef struct listener {
    rp_audible audible;
    int heard[RP_SOUND_STOP + 1]; ///< By action.
    rp_sound_order last;
} listener;

static void hear(listener *ear, const rp_sounds *wanted, uint32_t tick) {
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count = rp_audible_update(&ear->audible, wanted, tick, RATE, orders);
    for (int i = 0; i < count; i++) ear->heard[(ear->last = orders[i]).action]++;
}

static void hear_one(listener *ear, const rp_asset *asset, uint32_t start_tick, uint32_t tick) {
    rp_sounds wanted = {0};
    rp_play(&wanted, asset, 0, start_tick)->loop = asset == &music;
    hear(ear, &wanted, tick);
}

/// Re-runs a match up to `tick`, as a rollback does, with a jump at `jump_tick`, and listens.
static void roll_back(listener *ear, int jump_tick, uint32_t tick) {
    const rp_game *game = test_game("gallery");
    rp_header header = test_header(game, NULL, 1, 0);
    rp_match match;
    assert_true(rp_match_start(&match, game, &header, &(rp_error){""}));
    while (match.tick < tick) {
        if ((int)match.tick == jump_tick) assert_true(rp_match_change(&match, (rp_change){0}));
        rp_match_step(&match);
    }
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(&match, names);
    rp_sounds wanted = {0};
    game->sound(match.state, &view, &wanted);
    hear(ear, &wanted, tick);
    rp_match_free(&match);
}

static void a_jump_that_is_rolled_over_five_times_sounds_once(void **state) {
    (void)state;
    listener ear = {0};
    for (uint32_t tick = 10; tick <= 16; tick++) roll_back(&ear, 10, tick);
    assert_int_equal(ear.heard[RP_SOUND_START], 1);
    assert_int_equal(ear.heard[RP_SOUND_STOP], 0);
}

static void a_jump_that_rollbacks_move_a_little_sounds_once(void **state) {
    (void)state;
    listener ear = {0};
    const int jump_ticks[] = {10, 12, 9, 13, 11};
    for (int i = 0; i < RP_COUNT(jump_ticks); i++) roll_back(&ear, jump_ticks[i], 14 + i);
    assert_int_equal(ear.heard[RP_SOUND_START], 1);
    assert_int_equal(ear.heard[RP_SOUND_STOP], 0);
}

static void a_mispredicted_sound_stops(void **state) {
    (void)state;
    listener ear = {0};
    roll_back(&ear, 10, 12);
    int channel = ear.last.channel;
    roll_back(&ear, NO_JUMP, 13);
    assert_int_equal(ear.heard[RP_SOUND_STOP], 1);
    assert_int_equal(ear.last.channel, channel);
}

static void the_same_sound_on_the_next_tick_is_heard_again(void **state) {
    (void)state;
    listener ear = {0};
    for (uint32_t tick = 1; tick <= 3; tick++) hear_one(&ear, &beep, tick - 1, tick);
    assert_int_equal(ear.heard[RP_SOUND_START], 3);
    assert_true(ear.last.offset_seconds == 0);
}

static void music_goes_on_from_where_a_seek_lands(void **state) {
    (void)state;
    listener ear = {0};
    const uint32_t ticks[] = {0, 1, 30 * RATE, 30 * RATE + 1, 10 * RATE};
    for (int i = 0; i < RP_COUNT(ticks); i++) hear_one(&ear, &music, 0, ticks[i]);
    assert_int_equal(ear.heard[RP_SOUND_START], 3);
    assert_int_equal(ear.heard[RP_SOUND_STOP], 2);
    assert_float_equal(ear.last.offset_seconds, 10, 1e-4);
}

static void a_change_of_level_adjusts_and_is_held_in_range(void **state) {
    (void)state;
    listener ear = {0};
    hear_one(&ear, &beep, 0, 1);
    rp_sounds wanted = {0};
    rp_play(&wanted, &beep, 0, 0)->pan = -7;
    hear(&ear, &wanted, 2);
    hear(&ear, &wanted, 3);
    assert_int_equal(ear.heard[RP_SOUND_ADJUST], 1);
    assert_true(ear.last.sound.pan == -1);
}

static void a_sound_waits_for_its_tick_and_is_not_doubled_by_a_second_listing(void **state) {
    (void)state;
    listener ear = {0};
    rp_sounds wanted = {0};
    rp_play(&wanted, &beep, 0, 5);
    rp_play(&wanted, &beep, 0, 5);
    hear(&ear, &wanted, 4);
    assert_int_equal(ear.heard[RP_SOUND_START], 0);
    hear(&ear, &wanted, 5);
    assert_int_equal(ear.heard[RP_SOUND_START], 1);
}

static void every_channel_can_be_replaced_at_once(void **state) {
    (void)state;
    listener ear = {0};
    for (uint32_t tick = 0; tick < 2; tick++) {
        rp_sounds wanted = {0};
        for (uint32_t key = 0; key < 2 * RP_MAX_SOUNDS; key++) rp_play(&wanted, &beep, key, tick);
        hear(&ear, &wanted, tick);
    }
    assert_int_equal(ear.heard[RP_SOUND_START], 2 * RP_MAX_SOUNDS);
    assert_int_equal(ear.heard[RP_SOUND_STOP], RP_MAX_SOUNDS);
    assert_int_equal(ear.last.channel, RP_MAX_SOUNDS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_that_is_rolled_over_five_times_sounds_once),
        cmocka_unit_test(a_jump_that_rollbacks_move_a_little_sounds_once),
        cmocka_unit_test(a_mispredicted_sound_stops),
        cmocka_unit_test(the_same_sound_on_the_next_tick_is_heard_again),
        cmocka_unit_test(music_goes_on_from_where_a_seek_lands),
        cmocka_unit_test(a_change_of_level_adjusts_and_is_held_in_range),
        cmocka_unit_test(a_sound_waits_for_its_tick_and_is_not_doubled_by_a_second_listing),
        cmocka_unit_test(every_channel_can_be_replaced_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
