#include "core/descriptor.h"
#include "fixture.h"
#include "managers/input_mapper.h"

#define CONTROL(game, name) RP_FIND_NAME(test_game(game)->controls, name)

static void seat(fixture *f, const char *game, int people) {
    rp_keymap keymaps[RP_MAX_PEOPLE];
    for (int i = 0; i < people; i++)
        keymaps[i] = rp_keymap_preset(test_game(game), rp_keymap_number(i, people));
    rp_add_input_mapper(f->bus, test_game(game), keymaps, people, f->display.picture);
    fixture_start(f);
}

static void set_key(fixture *f, SDL_Scancode key, bool down) {
    SDL_PushEvent(&(SDL_Event){
        .key = {down ? SDL_KEYDOWN : SDL_KEYUP, .state = down, .keysym.scancode = key}});
    fixture_pump(f);
}

static SDL_Joystick *plug_in_pad(fixture *f) {
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    assert_true(device >= 0);
    fixture_pump(f);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
    assert_non_null(pad); // The display has opened it.
    return pad;
}

static void set_button(fixture *f, SDL_Joystick *pad, int button, bool down) {
    SDL_JoystickSetVirtualButton(pad, button, down);
    fixture_pump(f);
}

static void set_axis(fixture *f, SDL_Joystick *pad, int axis, Sint16 position) {
    SDL_JoystickSetVirtualAxis(pad, axis, position);
    fixture_pump(f);
}

static void a_button_is_held_while_any_of_its_keys_is(void **state) {
    fixture *f = *state;
    const int32_t *left = &f->controls[0][CONTROL("heights", "left")];
    seat(f, "heights", 1);
    set_key(f, SDL_SCANCODE_LEFT, true);
    set_key(f, SDL_SCANCODE_A, true);
    set_key(f, SDL_SCANCODE_LEFT, false);
    assert_int_equal(*left, 1);
    set_key(f, SDL_SCANCODE_A, false);
    assert_int_equal(*left, 0);
    assert_int_equal(f->counts[RP_EVENT_CONTROL], 2);
}

static void a_menu_lets_go_of_the_controls_and_keeps_its_keys(void **state) {
    fixture *f = *state;
    seat(f, "heights", 1);
    set_key(f, SDL_SCANCODE_LEFT, true);
    RP_EMIT(f->bus, PAUSE, &(bool){true});
    set_key(f, SDL_SCANCODE_UP, true);
    assert_int_equal(f->controls[0][CONTROL("heights", "left")], 0);
    assert_int_equal(f->counts[RP_EVENT_CONTROL], 2);
}

static void two_people_share_the_keyboard_and_a_third_has_the_pad(void **state) {
    fixture *f = *state;
    const int left = CONTROL("heights", "left"), right = CONTROL("heights", "right"),
              jump = CONTROL("heights", "jump");
    seat(f, "heights", 3);
    set_key(f, SDL_SCANCODE_A, true);
    set_key(f, SDL_SCANCODE_RIGHT, true);
    set_button(f, plug_in_pad(f), SDL_CONTROLLER_BUTTON_A, true);
    assert_true(f->controls[0][left] && f->controls[1][right] && f->controls[2][jump]);
    assert_int_equal(f->counts[RP_EVENT_CONTROL], 3);
}

static void both_sharers_have_their_own_key_for_every_control_of_every_game(void **state) {
    (void)state;
    for (int i = 0; i < test_library()->count; i++) {
        const rp_game *game = test_library()->modules[i].game;
        int owners[RP_SOURCE_COUNT] = {0};
        for (int number = 1; number <= 2; number++) {
            rp_keymap keymap = rp_keymap_preset(game, number);
            for (int control = 0; control < game->controls.count; control++) {
                const rp_source *keys = keymap.controls[control][RP_SLOT_KEYS].sources;
                assert_int_equal(keys[0] != 0, game->controls.items[control].keys != NULL);
                for (int k = 0; k < RP_MAX_ALTERNATIVES && keys[k]; k++)
                    assert_int_equal(owners[keys[k]]++, 0);
            }
        }
    }
}

static void a_stick_reaches_an_axis_ends_and_rests_when_unplugged(void **state) {
    fixture *f = *state;
    const int32_t *move = &f->controls[0][CONTROL("arena", "move_x")];
    seat(f, "arena", 1);
    SDL_Joystick *pad = plug_in_pad(f);
    set_axis(f, pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    assert_int_equal(*move, -16);
    set_axis(f, pad, SDL_CONTROLLER_AXIS_LEFTX, 3000);
    assert_int_equal(*move, 0);
    set_axis(f, pad, SDL_CONTROLLER_AXIS_LEFTX, 19000);
    assert_int_equal(*move, 8);
    SDL_JoystickDetachVirtual(0);
    fixture_pump(f);
    assert_int_equal(*move, 0);
}

/// What a menu makes of all that SDL has queued.
static int menu_action(fixture *f) {
    int kind = RP_UI_NONE;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        int read = rp_read_action(&f->display.reader, &event, NULL).kind;
        if (read) kind = read;
    }
    return kind;
}

static void a_pad_works_the_menus_one_step_to_a_push(void **state) {
    fixture *f = *state;
    fixture_start(f);
    SDL_Joystick *pad = plug_in_pad(f);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 25000);
    assert_int_equal(menu_action(f), RP_UI_DOWN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 32000);
    assert_int_equal(menu_action(f), RP_UI_NONE);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, true);
    assert_int_equal(menu_action(f), RP_UI_ACCEPT);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, true);
    assert_int_equal(menu_action(f), RP_UI_BACK);
}

static void every_source_with_a_name_is_found_by_it(void **state) {
    (void)state;
    for (rp_source source = 1; source < RP_SOURCE_COUNT; source++) {
        rp_text name = rp_source_name(source);
        rp_slot slot = source < RP_FIRST_PAD_BUTTON ? RP_SLOT_KEYS : RP_SLOT_PAD;
        assert_int_equal(rp_binding_parse(name.text, slot).sources[0], name.text[0] ? source : 0);
    }
    assert_int_equal(rp_key_source("Digit0"), SDL_SCANCODE_0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_button_is_held_while_any_of_its_keys_is),
        FIXTURE_TEST(a_menu_lets_go_of_the_controls_and_keeps_its_keys),
        FIXTURE_TEST(two_people_share_the_keyboard_and_a_third_has_the_pad),
        cmocka_unit_test(both_sharers_have_their_own_key_for_every_control_of_every_game),
        FIXTURE_TEST(a_stick_reaches_an_axis_ends_and_rests_when_unplugged),
        FIXTURE_TEST(a_pad_works_the_menus_one_step_to_a_push),
        cmocka_unit_test(every_source_with_a_name_is_found_by_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
