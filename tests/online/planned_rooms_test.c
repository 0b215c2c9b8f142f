// Rooms that the API makes: reserved seats, series and expiry; and leaders who have no seat.
#include "model/room_plan.h"
#include "simulator/world.h"

#include <string.h>

static const char code[] = "abcd2345";

/// Arena for two, in matches of three seconds. The reserved are the first players to connect.
static rp_new_room new_room(int reserved, int best_of) {
    rp_new_room room = {.settings.rules = rp_rules_preset(test_game("arena"), 0),
                        .plan = {"Cup", best_of, .idle_seconds = 300}};
    memcpy(room.code, code, sizeof code);
    room.settings.rules.seat_count = 2;
    room.settings.rules.options[0] = 3;
    for (int i = 0; i < reserved; i++) {
        rp_entrant entrant = {RP_BY_NAME};
        snprintf(entrant.name, sizeof entrant.name, "P%d", i + 1);
        rp_buffer_append(&room.plan.entrants, &entrant, sizeof entrant);
    }
    return room;
}

static void settle(sim_world *world) {
    sim_run(world, 500 * RP_MILLISECOND);
}

static void open_room(sim_world *world, rp_new_room room, int players) {
    rp_buffer bytes = {0};
    rp_wire wire = rp_wire_writer(&bytes);
    rp_wire_new_room(&wire, &room);
    rp_host_open_room(world->host, rp_buffer_bytes(&bytes));
    rp_buffer_free(&bytes);
    rp_buffer_free(&room.plan.entrants);
    assert_false(rp_directory_find_code(world->directory, code).port); // Not until it is stored.
    for (int i = 0; i < players; i++) sim_connect(world, (sim_route){0})->style = SIM_STILL;
    settle(world);
}

static bool is_open(const sim_world *world) {
    return rp_directory_find_code(world->directory, code).port;
}

/// Returns why they were refused, or NULL.
static const char *enter(sim_world *world, int index, const char *room_code) {
    sim_player *player = world->players[index];
    rp_join join = sim_join_by_code(player, "arena", room_code);
    rp_client_join(player->client, &join);
    sim_run(world, 2 * RP_SECOND);
    return rp_client_problem(player->client);
}

static const rp_room_view *view_of(const sim_world *world, int index) {
    const rp_room_view *room = rp_client_room(world->players[index]->client);
    assert_non_null(room);
    return room;
}

static void begin_match(sim_world *world) {
    for (int i = 0; i < 2; i++) rp_client_set_ready(world->players[i]->client, true);
    for (int i = 0; i < 2; i++)
        sim_run_until(world, world->players[i], RP_CLIENT_PLAYING, 10 * RP_SECOND);
    sim_run(world, RP_SECOND);
}

/// The other quits in mid-match, and comes back after it if they may.
static void win_match(sim_world *world, int winner) {
    begin_match(world);
    rp_client_leave(world->players[!winner]->client);
    sim_run_until(world, world->players[winner], RP_CLIENT_FINISHED, 10 * RP_SECOND);
    settle(world);
    if (!view_of(world, winner)->series_over) assert_null(enter(world, !winner, code));
}

static void draw_match(sim_world *world) {
    begin_match(world);
    free(sim_finish_match(world, 2, 10 * RP_SECOND));
    settle(world);
}

static void restart_server(sim_world *world) {
    sim_kill_host(world);
    sim_run(world, RP_SECOND);
    sim_restart_host(world);
    sim_run(world, 12 * RP_SECOND);
}

static void assert_score(const rp_room_view *room, int played, int first, int second, bool over) {
    assert_int_equal(room->series_played, played);
    assert_int_equal(room->seats[0].wins, first);
    assert_int_equal(room->seats[1].wins, second);
    assert_int_equal(room->series_over, over);
}

static sim_world *start_series(void **state, int reserved, int best_of) {
    sim_world *world = *state;
    open_room(world, new_room(reserved, best_of), 3);
    for (int i = 0; i < 2; i++) assert_null(enter(world, i, code));
    return world;
}

static void only_the_reserved_sit_each_in_their_own_seat_and_nobody_leads(void **state) {
    sim_world *world = *state;
    open_room(world, new_room(2, 0), 3);
    assert_contains(enter(world, 2, code), "are reserved, and none is for p3");
    assert_null(enter(world, 1, code));
    const rp_room_view *room = view_of(world, 1);
    assert_true(room->seats[1].yours && room->seats[0].reserved && room->planned);
    assert_string_equal(room->seats[0].reserved_for, "P1");
    assert_string_equal(room->event, "Cup");
    assert_false(room->you_lead || room->seats[0].leads || room->seats[1].leads);

    rp_client_set_ready(world->players[1]->client, true);
    rp_client_start_early(world->players[1]->client);
    rp_client_add_bots(world->players[1]->client, 1);
    sim_run(world, 5 * RP_SECOND);
    assert_int_equal(view_of(world, 1)->phase, RP_ROOM_GATHERING);
    assert_string_equal(view_of(world, 1)->seats[0].player.name, "");
}

static void a_quick_match_is_never_put_in_a_planned_room(void **state) {
    sim_world *world = *state;
    open_room(world, new_room(0, 0), 1);
    rp_join join = sim_join(world->players[0], "arena", 2, 3);
    rp_client_join(world->players[0]->client, &join);
    sim_run(world, 30 * RP_SECOND);
    assert_string_not_equal(view_of(world, 0)->code, code);
}

static void a_series_keeps_its_score_through_restarts_and_ends_by_itself(void **state) {
    sim_world *world = start_series(state, 2, 5);
    win_match(world, 0);
    restart_server(world);
    assert_score(view_of(world, 1), 1, 1, 0, false);
    win_match(world, 1);
    draw_match(world);
    win_match(world, 0);
    assert_score(view_of(world, 0), 4, 2, 1, false);
    win_match(world, 0);
    assert_score(view_of(world, 0), 5, 3, 1, true);
    assert_contains(enter(world, 1, code), "is over");

    rp_client_set_ready(world->players[0]->client, true);
    sim_run(world, 61 * RP_SECOND);
    assert_contains(rp_client_problem(world->players[0]->client), "the series is over");
    assert_int_equal(RP_LENGTH(sim_stored_match, &world->archive.matches), 5);
    assert_false(is_open(world));
    assert_int_equal(world->archive.rooms.size, 0);
}

static void a_series_ends_early_once_its_leader_cannot_be_caught(void **state) {
    sim_world *world = start_series(state, 2, 3);
    win_match(world, 1);
    win_match(world, 1);
    assert_score(view_of(world, 1), 2, 0, 2, true);
}

static void a_series_can_end_level_and_then_starts_nothing(void **state) {
    sim_world *world = start_series(state, 2, 1);
    draw_match(world);
    assert_score(view_of(world, 0), 1, 0, 0, true);
    for (int i = 0; i < 2; i++) rp_client_set_ready(world->players[i]->client, true);
    sim_run(world, 10 * RP_SECOND);
    assert_int_equal(RP_LENGTH(sim_stored_match, &world->archive.matches), 1);
}

static void a_match_that_everyone_quits_is_played_again(void **state) {
    sim_world *world = start_series(state, 2, 1);
    begin_match(world);
    for (int i = 0; i < 2; i++) rp_client_leave(world->players[i]->client);
    settle(world);
    for (int i = 0; i < 2; i++) assert_null(enter(world, i, code));
    assert_score(view_of(world, 0), 0, 0, 0, false);
}

static void an_open_series_is_between_those_who_play_its_first_match(void **state) {
    sim_world *world = start_series(state, 0, 3);
    win_match(world, 0);
    rp_client_leave(world->players[1]->client);
    settle(world);
    assert_contains(enter(world, 2, code), "reserved");
}

static void a_match_whose_end_is_lost_in_a_crash_counts_once(void **state) {
    sim_world *world = start_series(state, 2, 3);
    begin_match(world);
    rp_client_leave(world->players[1]->client);
    settle(world);
    sim_stored_match *match = sim_match_of(world, world->players[0]);
    const sim_stored_match before = *match;
    while (match->status == RP_STATUS_LIVE) sim_run(world, RP_MILLISECOND);
    // The room has been stored with its new score, and the log's last second has not.
    match->file.size = before.file.size;
    match->tick = before.tick;
    match->status = RP_STATUS_LIVE;
    sim_kill_host(world);
    rp_feed_destroy(world->archive.feed);
    world->config.feed = world->archive.feed = rp_feed_create();
    restart_server(world);
    sim_run_until(world, world->players[0], RP_CLIENT_FINISHED, 20 * RP_SECOND);
    settle(world);
    assert_int_equal(match->status, RP_STATUS_FINISHED);
    assert_score(view_of(world, 0), 1, 1, 0, false);
}

static void a_room_expires_only_after_being_empty_for_its_time(void **state) {
    sim_world *world = *state;
    open_room(world, new_room(2, 3), 1);
    sim_run(world, 200 * RP_SECOND);
    assert_null(enter(world, 0, code));
    sim_run(world, 200 * RP_SECOND);
    rp_client_leave(world->players[0]->client);
    sim_run(world, 290 * RP_SECOND);
    assert_true(is_open(world));
    sim_run(world, 15 * RP_SECOND);
    assert_false(is_open(world));
    assert_int_equal(world->archive.rooms.size, 0);
}

static void a_named_organiser_leads_a_planned_room_and_cannot_change_it(void **state) {
    sim_world *world = *state;
    rp_new_room room = new_room(2, 1);
    room.plan.organiser = (rp_entrant){RP_BY_NAME, "p3"};
    open_room(world, room, 3);
    assert_null(enter(world, 2, code));
    assert_null(enter(world, 0, code));
    rp_client *organiser = world->players[2]->client;
    assert_true(view_of(world, 2)->you_lead && view_of(world, 2)->seatless);
    rp_room_settings settings = view_of(world, 2)->settings;
    settings.delay_seconds = 9;
    rp_client_configure_room(organiser, &settings);
    rp_client_set_seated(organiser, true);
    rp_client_start_early(organiser);
    sim_run_until(world, world->players[0], RP_CLIENT_FINISHED, 20 * RP_SECOND);
    settle(world);
    assert_int_equal(view_of(world, 2)->settings.delay_seconds, 0);
    assert_score(view_of(world, 2), 1, 1, 0, true); // The one who never came has lost.
}

static void a_leader_without_a_seat_stays_out_of_the_match_and_through_a_restart(void **state) {
    sim_world *world = *state;
    for (int i = 0; i < 3; i++) sim_connect(world, (sim_route){0});
    rp_client *organiser = world->players[2]->client;
    rp_join join = sim_join(world->players[2], "arena", 2, 20);
    join.kind = RP_JOIN_LEAD;
    rp_client_join(organiser, &join);
    sim_run(world, 90 * RP_SECOND);
    const rp_room_view made = *view_of(world, 2);
    for (int i = 0; i < 2; i++) assert_null(enter(world, i, made.code));
    assert_string_equal(view_of(world, 0)->organiser, "p3");
    assert_false(view_of(world, 0)->you_lead || view_of(world, 0)->seatless);

    begin_match(world);
    restart_server(world);
    assert_int_equal(rp_client_phase_of(organiser), RP_CLIENT_IN_ROOM);
    assert_true(view_of(world, 2)->you_lead && view_of(world, 2)->seatless);
    assert_string_equal(view_of(world, 2)->match_id,
                        rp_client_header(world->players[0]->client)->id);
    rp_client_say(organiser, "good luck");
    rp_results *results = sim_finish_match(world, 2, 30 * RP_SECOND);
    assert_int_equal(results->player_count, 2);
    free(results);
    assert_null(rp_client_match(organiser));
    int count;
    assert_string_equal(rp_client_chat(world->players[0]->client, &count, &(int64_t){0})->name,
                        "p3");

    rp_client_leave(organiser);
    settle(world);
    assert_true(view_of(world, 0)->you_lead != view_of(world, 1)->you_lead);
}

static void a_leader_gives_up_their_seat_and_takes_one_again(void **state) {
    sim_world *world = *state;
    for (int i = 0; i < 3; i++) sim_connect(world, (sim_route){0});
    rp_client *leader = world->players[0]->client;
    rp_join join = sim_join(world->players[0], "arena", 2, 0);
    join.kind = RP_JOIN_CREATE;
    rp_client_join(leader, &join);
    settle(world);
    const rp_room_view made = *view_of(world, 0);
    assert_null(enter(world, 1, made.code));
    rp_client_set_seated(world->players[1]->client, false); // Only a leader may.
    rp_client_set_seated(leader, false);
    settle(world);
    assert_null(enter(world, 2, made.code));
    rp_client_set_seated(leader, true);
    settle(world);
    assert_true(view_of(world, 0)->seatless && !view_of(world, 1)->seatless); // It was full.

    rp_client_kick(leader, 0);
    rp_client_set_seated(leader, true);
    settle(world);
    const rp_room_view *room = view_of(world, 0);
    assert_true(room->you_lead && room->seats[0].yours && room->seats[0].leads);
    assert_string_equal(room->organiser, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIM_TEST(only_the_reserved_sit_each_in_their_own_seat_and_nobody_leads),
        SIM_TEST(a_quick_match_is_never_put_in_a_planned_room),
        SIM_TEST(a_series_keeps_its_score_through_restarts_and_ends_by_itself),
        SIM_TEST(a_series_ends_early_once_its_leader_cannot_be_caught),
        SIM_TEST(a_series_can_end_level_and_then_starts_nothing),
        SIM_TEST(a_match_that_everyone_quits_is_played_again),
        SIM_TEST(an_open_series_is_between_those_who_play_its_first_match),
        SIM_TEST(a_match_whose_end_is_lost_in_a_crash_counts_once),
        SIM_TEST(a_room_expires_only_after_being_empty_for_its_time),
        SIM_TEST(a_named_organiser_leads_a_planned_room_and_cannot_change_it),
        SIM_TEST(a_leader_without_a_seat_stays_out_of_the_match_and_through_a_restart),
        SIM_TEST(a_leader_gives_up_their_seat_and_takes_one_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
