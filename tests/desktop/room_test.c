// The room's screen, told what a server would tell it.
#include "fixture.h"

/// A room of three seats, in which the leader sits alone and ready.
static void emit_listing(rp_app_context *context, rp_room_phase phase) {
    rp_online_status status = {RP_CLIENT_IN_ROOM, true};
    status.room = (rp_room_view){.settings = {rp_rules_preset(context->args.game, 0)},
                                 .phase = phase,
                                 .you_lead = true,
                                 .seats = {{{"ada"}, .ready = true, .yours = true}}};
    status.room.settings.rules.seat_count = 3;
    RP_EMIT(context->bus, ONLINE_STATUS, &status);
}

static void note_order(void *last, const rp_event *event) {
    *(int *)last = (int)((const rp_room_command *)event->data)->kind;
}

static int last_order;

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_manager_add(rp_bus_add_manager(context->bus, RP_MAIN_THREAD),
                   (rp_component){&last_order, RP_ON(ROOM_COMMAND), note_order});
}

static void enter_means_start_now_whatever_phases_the_room_goes_through(void **state) {
    fixture *f = *state;
    rp_app_context *context = RP_NEW(rp_app_context);
    context->display = f->display;
    context->args.game = test_game("heights");
    rp_screen unconnected = rp_room_screen;
    unconnected.activate = activate;
    rp_running_screen *screen = rp_screen_create(&unconnected, context);
    rp_screen_activate(screen);

    // A rematch can be asked for before the server has closed the last match.
    const rp_room_phase phases[] = {RP_ROOM_PLAYING, RP_ROOM_GATHERING, RP_ROOM_COUNTDOWN,
                                    RP_ROOM_GATHERING};
    for (int i = 0; i < RP_COUNT(phases); i++) {
        last_order = -1;
        emit_listing(context, phases[i]);
        fixture_press(context, SDLK_RETURN);
        assert_int_equal(last_order, RP_COMMAND_START);
    }
    rp_screen_deactivate(screen);
    f->display = context->display;
    free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(enter_means_start_now_whatever_phases_the_room_goes_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
