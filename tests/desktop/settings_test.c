#include "core/descriptor.h"
#include "fixture.h"

static rp_error error;

static rp_path write_settings(const char *text) {
    rp_path path;
    assert_true(rp_data_path("settings.json", &path, &error));
    assert_true(rp_file_write(path.text, (rp_bytes){(const uint8_t *)text, strlen(text)},
                              RP_FILE_ORDINARY, &error));
    return path;
}

static void reload(rp_settings *settings) {
    rp_settings_free(settings);
    if (!rp_settings_load(settings, &error)) fail_msg("%s", error.message);
}

static void settings_persist_as_they_were_meant(void **state) {
    (void)state;
    rp_settings settings = {0};
    reload(&settings);
    assert_true(rp_settings_set_name(&settings, 0, "  Ada   Lovelace ", &error));
    assert_true(rp_settings_set_server(&settings, " http://example.test:9000/live", &error));
    assert_true(rp_settings_set_volume(&settings, 0, &error));
    assert_true(rp_settings_set_full_screen(&settings, true, &error));
    assert_false(rp_settings_set_name(&settings, 0, "   ", &error));
    reload(&settings);
    assert_string_equal(settings.names[0], "Ada Lovelace");
    assert_string_equal(settings.server, "example.test:9000");
    assert_true(settings.volume == 0 && settings.full_screen);
    rp_settings_free(&settings);
}

static void a_guests_name_fits_whatever_the_players_is(void **state) {
    (void)state;
    const rp_settings settings = {.names = {"éééééééééééééééééééééééé"}};
    assert_string_equal(rp_settings_name(&settings, 2).text, "éééééééééééééééééééééé-3");
}

static void a_rebound_key_leaves_its_old_control_until_a_reset(void **state) {
    (void)state;
    const rp_game *game = test_game("heights");
    const int left = RP_FIND_NAME(game->controls, "left"),
              jump = RP_FIND_NAME(game->controls, "jump");
    rp_settings settings = {0};
    reload(&settings);
    assert_true(rp_settings_rebind(
        &settings, (rp_rebinding){game, RP_ALONE, jump, RP_SLOT_KEYS, SDL_SCANCODE_LEFT}, &error));
    reload(&settings);
    rp_keymap keymap = rp_settings_keymap(&settings, game, RP_ALONE);
    assert_string_equal(rp_binding_label(&keymap.controls[jump][RP_SLOT_KEYS]).text, "←");
    assert_string_equal(rp_binding_label(&keymap.controls[left][RP_SLOT_KEYS]).text, "A");

    assert_true(rp_settings_rebind(&settings, (rp_rebinding){game, RP_ALONE}, &error));
    keymap = rp_settings_keymap(&settings, game, RP_ALONE);
    rp_keymap preset = rp_keymap_preset(game, RP_ALONE);
    assert_memory_equal(&keymap, &preset, sizeof preset);
    rp_settings_free(&settings);
}

static void a_file_from_another_editor_reads_the_same(void **state) {
    (void)state;
    write_settings("\xef\xbb\xbf\r\n{\r\n \"name\": \" ada \",\r\n \"volume\": 30.0\r\n}\r\n");
    rp_settings settings = {0};
    reload(&settings);
    assert_string_equal(settings.names[0], "ada");
    assert_int_equal(settings.volume, 30);
    rp_settings_free(&settings);
}

static void assert_file_has(const rp_path *path, const char *part) {
    rp_buffer text = {0};
    assert_true(rp_file_read(path->text, SIZE_MAX, &text, &error));
    assert_contains((const char *)text.data, part);
    rp_buffer_free(&text);
}

static void an_impossible_value_is_named_and_costs_only_itself(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\"volume\": 900", "\"volume\""},
        {"\"controls\": 3", "\"controls\""},
        {"\"controls\": {\"heights\": {\"jump\": {\"keys\": \"Spcae\"}}}", "heights/jump"},
        {"\"controls\": {\"heights\": {\"jump\": {\"pad\": [\"a\"]}}}", "heights/jump"},
    };
    const rp_keymap preset = rp_keymap_preset(test_game("heights"), RP_ALONE);
    for (int i = 0; i < RP_COUNT(cases); i++) {
        write_settings(rp_text_of("{\"name\": \"ada\", %s}", cases[i][0]).text);
        rp_settings settings;
        assert_false(rp_settings_load(&settings, &error));
        assert_contains(error.message, cases[i][1]);
        assert_string_equal(settings.names[0], "ada");
        assert_int_equal(settings.volume, 80);
        rp_keymap keymap = rp_settings_keymap(&settings, test_game("heights"), RP_ALONE);
        assert_memory_equal(&keymap, &preset, sizeof preset);
        rp_settings_free(&settings);
    }
}

static void a_damaged_file_is_named_and_never_written_over(void **state) {
    (void)state;
    const char *damaged = "{\n\"name\": \"ada\",\n\"vol";
    rp_path path = write_settings(damaged);
    rp_settings settings;
    assert_false(rp_settings_load(&settings, &error));
    assert_contains(error.message, "damaged at line 3");
    assert_contains(settings.names[0], "player-");
    assert_false(rp_settings_set_volume(&settings, 10, &error));
    assert_contains(error.message, "not saved");
    assert_int_equal(settings.volume, 10);
    assert_file_has(&path, damaged);

    write_settings("");
    assert_true(rp_settings_set_volume(&settings, 20, &error));
    assert_file_has(&path, "\"volume\": 20");
    rp_settings_free(&settings);
}

static void a_change_keeps_what_another_window_or_a_later_release_has_saved(void **state) {
    (void)state;
    rp_path path = write_settings("{\"theme\": \"light\"}");
    rp_settings first = {0}, second = {0};
    reload(&first);
    reload(&second);
    assert_true(rp_settings_set_name(&first, 0, "ada", &error));
    assert_true(rp_settings_rebind(
        &second, (rp_rebinding){test_game("heights"), .source = SDL_SCANCODE_Q}, &error));
    assert_true(rp_settings_set_volume(&first, 10, &error));
    assert_file_has(&path, "\"theme\": \"light\"");
    assert_file_has(&path, "\"name\": \"ada\"");
    assert_file_has(&path, "KeyQ");
    rp_settings_free(&first);
    rp_settings_free(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(settings_persist_as_they_were_meant),
        cmocka_unit_test(a_guests_name_fits_whatever_the_players_is),
        FIXTURE_TEST(a_rebound_key_leaves_its_old_control_until_a_reset),
        FIXTURE_TEST(a_file_from_another_editor_reads_the_same),
        FIXTURE_TEST(an_impossible_value_is_named_and_costs_only_itself),
        FIXTURE_TEST(a_damaged_file_is_named_and_never_written_over),
        FIXTURE_TEST(a_change_keeps_what_another_window_or_a_later_release_has_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
