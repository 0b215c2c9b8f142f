// The room's screen, told what a server would tell it.
#include "fixture.h"

/// A room of three seats, in which the leader sits alone and ready.
static void tell(rp_desk *desk, rp_room_phase phase) {
    rp_uplink_standing standing = {RP_CLIENT_IN_ROOM, true};
    standing.room = (rp_room_view){.settings = {rp_rules_preset(desk->plan.game, 0)},
                                   .phase = phase,
                                   .you_lead = true,
                                   .seats = {{{"ada"}, .ready = true, .yours = true}}};
    standing.room.settings.rules.seat_count = 3;
    RP_EMIT(desk->crew, STANDING, &standing);
}

static void note_order(void *last, const rp_event *event) {
    *(int *)last = (int)((const rp_room_order *)event->data)->kind;
}

static int last_order;

static void activate(const void *state, rp_desk *desk) {
    (void)state;
    rp_manager_add(rp_crew_add(desk->crew, RP_MAIN_THREAD),
                   (rp_component){&last_order, RP_ON(ROOM_ORDER), note_order});
}

static void enter_means_start_now_whatever_phases_the_room_goes_through(void **state) {
    fixture *f = *state;
    rp_desk *desk = RP_NEW(rp_desk);
    desk->display = f->display;
    desk->plan.game = test_game("heights");
    rp_screen unconnected = rp_room_screen;
    unconnected.activate = activate;
    rp_running_screen *screen = rp_screen_create(&unconnected, desk);
    rp_screen_activate(screen);

    // A rematch can be asked for before the server has closed the last match.
    const rp_room_phase phases[] = {RP_ROOM_PLAYING, RP_ROOM_GATHERING, RP_ROOM_COUNTDOWN,
                                    RP_ROOM_GATHERING};
    for (int i = 0; i < RP_COUNT(phases); i++) {
        last_order = -1;
        tell(desk, phases[i]);
        fixture_press(desk, SDLK_RETURN);
        assert_int_equal(last_order, RP_ORDER_START);
    }
    rp_screen_deactivate(screen);
    f->display = desk->display;
    free(desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(enter_means_start_now_whatever_phases_the_room_goes_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
