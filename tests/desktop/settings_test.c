#include "core/descriptor.h"
#include "fixture.h"

#include <unistd.h>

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

static void damage_is_named_and_costs_as_little_as_it_can(void **state) {
    (void)state;
    rp_settings settings;
    write_settings("{\"name\": \"ada\", \"volume\": 900, \"controls\": 3}");
    assert_false(rp_settings_load(&settings, &error));
    assert_contains(error.message, "\"volume\" is damaged");
    assert_string_equal(settings.names[0], "ada");
    assert_int_equal(settings.volume, 80);
    rp_settings_free(&settings);

    rp_path path = write_settings("{\n\"name\": \"ada\",\n\"vol");
    assert_false(rp_settings_load(&settings, &error));
    assert_contains(error.message, "damaged at line 3");
    assert_contains(settings.names[0], "player-");
    assert_int_equal(access(rp_path_of("%s.damaged", path.text).text, F_OK), 0);
    rp_settings_free(&settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(settings_persist_as_they_were_meant),
        cmocka_unit_test(a_guests_name_fits_whatever_the_players_is),
        FIXTURE_TEST(a_rebound_key_leaves_its_old_control_until_a_reset),
        FIXTURE_TEST(a_file_from_another_editor_reads_the_same),
        FIXTURE_TEST(damage_is_named_and_costs_as_little_as_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
