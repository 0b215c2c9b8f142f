// The room's screen, told what a server would tell it.
#include "fixture.h"
#include "managers/held_seat.h"

#include <time.h>
#include <unistd.h>
#include <utime.h>

typedef struct room {
    rp_app_context context;
    rp_screen unconnected;
    rp_running_screen *screen;
    rp_online_status status;
} room;

static rp_room_command last_command, command_before;
static int command_count;

static void note_command(void *unused, const rp_event *event) {
    (void)unused;
    command_before = last_command;
    last_command = *(const rp_room_command *)event->data;
    command_count++;
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_manager_add(rp_bus_add_manager(context->bus, RP_MAIN_THREAD),
                   (rp_component){NULL, RP_ON(ROOM_COMMAND), note_command});
}

/// A room of three seats, in which the leader sits alone and ready.
static rp_online_status lone_leader(const rp_game *game) {
    rp_online_status status = {RP_CLIENT_IN_ROOM, true};
    status.room = (rp_room_view){.settings = {rp_rules_preset(game, 0)},
                                 .code = "j47s7b1c",
                                 .you_lead = true,
                                 .seats = {{{"ada"}, .ready = true, .yours = true}}};
    status.room.settings.rules.seat_count = 3;
    return status;
}

static void emit_status(room *self) {
    RP_EMIT(self->context.bus, ONLINE_STATUS, &self->status);
    rp_bus_pump(self->context.bus);
}

static room *open_room(const fixture *f) {
    room *self = RP_NEW(room);
    self->context.display = f->display;
    self->context.args.game = test_game("arena");
    self->unconnected = rp_room_screen;
    self->unconnected.activate = activate;
    self->screen = rp_screen_create(&self->unconnected, &self->context);
    rp_screen_activate(self->screen);
    self->status = lone_leader(self->context.args.game);
    emit_status(self);
    command_count = 0;
    return self;
}

static void close_room(fixture *f, room *self) {
    rp_screen_deactivate(self->screen);
    f->display = self->context.display;
    free(self);
}

static void hand(room *self, SDL_Event event) {
    RP_EMIT(self->context.bus, RAW, &event);
    rp_bus_pump(self->context.bus);
    rp_screen_render(self->screen, rp_now());
}

/// Presses a pad's buttons, by SDL's names with spaces between them.
static void press_pad(room *self, const char *buttons) {
    rp_text list = rp_text_of("%s", buttons);
    for (char *rest = list.text; rest;) {
        Uint8 button = (Uint8)SDL_GameControllerGetButtonFromString(strsep(&rest, " "));
        hand(self, (SDL_Event){.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = button}});
    }
}

static void type(room *self, const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    rp_copy_text(event.text.text, sizeof event.text.text, text);
    hand(self, event);
}

static void assert_said(const char *text) {
    assert_int_equal(last_command.kind, RP_COMMAND_SAY);
    assert_string_equal(last_command.text.text, text);
}

static void enter_means_start_now_whatever_phases_the_room_goes_through(void **state) {
    room *self = open_room(*state);
    // A rematch can be asked for before the server has closed the last match.
    const rp_room_phase phases[] = {RP_ROOM_PLAYING, RP_ROOM_GATHERING, RP_ROOM_COUNTDOWN,
                                    RP_ROOM_GATHERING};
    for (int i = 0; i < RP_COUNT(phases); i++) {
        last_command.kind = RP_COMMAND_READY;
        self->status.room.phase = phases[i];
        emit_status(self);
        fixture_press(&self->context, SDLK_RETURN);
        assert_int_equal(last_command.kind, RP_COMMAND_START);
    }
    close_room(*state, self);
}

static void what_is_typed_is_said_and_never_answers_the_menu(void **state) {
    room *self = open_room(*state);
    type(self, "100%s ");
    type(self, "é");
    fixture_press(&self->context, SDLK_BACKSPACE);
    fixture_press(&self->context, SDLK_DOWN);
    emit_status(self);
    type(self, "sure");
    fixture_press(&self->context, SDLK_RETURN);
    assert_said("100%s sure");

    type(self, "never mind");
    fixture_press(&self->context, SDLK_ESCAPE);
    assert_false(SDL_HasEvent(RP_SDL_TRANSITION));
    fixture_press(&self->context, SDLK_RETURN);
    assert_int_equal(last_command.kind, RP_COMMAND_START);
    assert_int_equal(command_count, 2);
    close_room(*state, self);
}

static void a_pad_sends_phrases_spells_words_and_copies_the_code(void **state) {
    room *self = open_room(*state);
    press_pad(self, "y dpright a");
    assert_said(rp_quick_phrases[1]);
    press_pad(self, "back dpright dpdown dpright dpright dpleft dpright dpdown dpdown dpup a");
    assert_said("bab");
    press_pad(self, "x");
    char *copied = SDL_GetClipboardText();
    assert_string_equal(copied, "j47s7b1c");
    SDL_free(copied);
    close_room(*state, self);
}

static void the_leader_counts_bots_up_and_down_and_a_full_room_fits_them(void **state) {
    room *self = open_room(*state);
    press_pad(self, "dpdown dpdown dpleft");
    assert_int_equal(command_count, 0);
    press_pad(self, "dpright");
    assert_true(command_count == 1 && last_command.kind == RP_COMMAND_ADD_BOTS &&
                last_command.bot_count == 1);

    self->status.room.seats[1] = (rp_room_seat){{"Bot 1"}, .server_bot = true};
    self->status.room.seats[2] = (rp_room_seat){{"bob"}};
    emit_status(self);
    press_pad(self, "dpleft");
    assert_true(last_command.kind == RP_COMMAND_KICK && last_command.seat == 1);
    press_pad(self, "dpright");
    assert_true(command_before.kind == RP_COMMAND_CONFIGURE &&
                command_before.settings.rules.seat_count == 4);
    assert_int_equal(last_command.kind, RP_COMMAND_ADD_BOTS);

    self->status.room.settings.rules.seat_count = 4;
    self->status.room.seats[3] = (rp_room_seat){{"Bot 2"}, .server_bot = true};
    emit_status(self);
    press_pad(self, "dpleft");
    assert_true(command_before.kind == RP_COMMAND_KICK && command_before.seat == 3);
    assert_true(last_command.kind == RP_COMMAND_CONFIGURE &&
                last_command.settings.rules.seat_count == 3);
    close_room(*state, self);
}

static void an_offer_of_bots_fills_the_room(void **state) {
    room *self = open_room(*state);
    self->status.room.offers_bots = true;
    emit_status(self);
    press_pad(self, "dpup a");
    assert_true(last_command.kind == RP_COMMAND_ADD_BOTS && last_command.bot_count == 2);
    close_room(*state, self);
}

static void options_change_only_once_they_are_applied(void **state) {
    room *self = open_room(*state);
    const int32_t seconds = self->status.room.settings.rules.options[0];
    press_pad(self, "dpdown dpdown dpdown dpdown a dpdown dpright b");
    assert_int_equal(command_count, 0);
    assert_false(SDL_HasEvent(RP_SDL_TRANSITION));
    press_pad(self,
              "dpdown dpdown dpdown dpdown a dpdown dpdown dpright dpdown dpleft leftshoulder a");
    const rp_room_settings *sent = &last_command.settings;
    assert_true(command_count == 1 && last_command.kind == RP_COMMAND_CONFIGURE);
    assert_true(sent->rules.seat_count == 3 && sent->rules.options[0] == seconds + 1 &&
                sent->is_private);
    close_room(*state, self);
}

static void anyone_mutes_a_player_but_only_the_leader_removes_one(void **state) {
    room *self = open_room(*state);
    self->status.room.seats[1] = (rp_room_seat){{"bob"}};
    self->status.room.seats[2] = (rp_room_seat){{"eve"}};
    emit_status(self);
    fixture_press(&self->context, SDLK_END);
    press_pad(self, "dpright a");
    assert_true(last_command.kind == RP_COMMAND_KICK && last_command.seat == 2);
    self->status.room.you_lead = false;
    emit_status(self);
    fixture_press(&self->context, SDLK_END);
    press_pad(self, "a");
    assert_int_equal(last_command.kind, RP_COMMAND_MUTE);
    assert_string_equal(last_command.text.text, "eve");
    close_room(*state, self);
}

static void a_notice_from_a_server_cannot_drive_a_terminal(void **state) {
    (void)state;
    rp_notices notices = {0};
    rp_notices_add(&notices,
                   (rp_notice){{"\033[2J\n\xc2\x9b"
                                "2Jé"}},
                   0);
    assert_string_equal(notices.items[0].words.message, " [2J \u00a0"
                                                        "2Jé");
}

static void a_note_of_a_seat_is_found_only_while_it_is_whole_and_recent(void **state) {
    fixture *f = *state;
    rp_module module = {test_game("arena")};
    const rp_library library = {&module, 1};
    rp_online_session session = {"games.test"};
    rp_online_status status = lone_leader(module.game);
    rp_held_seat seat;
    rp_add_held_seat_writer(f->bus, &session);
    fixture_start(f);
    RP_EMIT(f->bus, ONLINE_STATUS, &status);
    WAIT_UNTIL(f, rp_held_seat_find(&library, &seat));
    fixture_close_bus(f);
    fclose(session.seat_lock);
    assert_true(seat.game == module.game && seat.people == 1);
    assert_string_equal(seat.server, "games.test");
    assert_string_equal(seat.code, "j47s7b1c");
    assert_false(rp_held_seat_find(&(rp_library){0}, &seat));

    rp_path path;
    assert_true(rp_data_path("seat", &path, &(rp_error){""}));
    assert_int_equal(utime(path.text, &(struct utimbuf){.modtime = time(NULL) - 3600}), 0);
    assert_false(rp_held_seat_find(&library, &seat));
    assert_int_equal(truncate(path.text, 20), 0);
    assert_false(rp_held_seat_find(&library, &seat));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(enter_means_start_now_whatever_phases_the_room_goes_through),
        FIXTURE_TEST(what_is_typed_is_said_and_never_answers_the_menu),
        FIXTURE_TEST(a_pad_sends_phrases_spells_words_and_copies_the_code),
        FIXTURE_TEST(the_leader_counts_bots_up_and_down_and_a_full_room_fits_them),
        FIXTURE_TEST(an_offer_of_bots_fills_the_room),
        FIXTURE_TEST(options_change_only_once_they_are_applied),
        FIXTURE_TEST(anyone_mutes_a_player_but_only_the_leader_removes_one),
        cmocka_unit_test(a_notice_from_a_server_cannot_drive_a_terminal),
        FIXTURE_TEST(a_note_of_a_seat_is_found_only_while_it_is_whole_and_recent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
