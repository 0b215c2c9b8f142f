// Ratings in rooms, and how quick match goes by them.
#include "simulator/world.h"

#include <string.h>

/// Stands in for the archive's ratings. Each player's is by their number; 0 for none.
typedef struct fixture {
    sim_world *world;
    int32_t ratings[8];
    char rated_match[RP_MATCH_ID_SIZE];
    bool busy;
} fixture;

static bool look_up(void *context, const rp_rules *rules, rp_player_id id, const char *match_id,
                    rp_rating *rating) {
    (void)rules;
    const fixture *f = context;
    for (int i = 0; i < f->world->player_count && !f->busy; i++) {
        if (!rp_player_ids_equal(id, rp_id_of_name(f->world->players[i]->name))) continue;
        const bool changed = match_id[0] && strcmp(match_id, f->rated_match) == 0;
        *rating = (rp_rating){f->ratings[i], .has_change = changed, f->ratings[i], changed * 7};
    }
    return !f->busy;
}

static int set_up(void **state) {
    fixture *f = *state = RP_NEW(fixture);
    f->world = sim_create(1);
    sim_kill_host(f->world);
    f->world->config.ratings = (rp_rating_source){look_up, f};
    sim_restart_host(f->world);
    return 0;
}

static int tear_down(void **state) {
    sim_destroy(((fixture *)*state)->world);
    free(*state);
    return 0;
}

/// By quick match, or by `code` if that is not NULL.
static sim_player *arrive_at(fixture *f, int32_t rating, int seat_count, const char *code) {
    f->ratings[f->world->player_count] = rating;
    sim_player *player = sim_connect(f->world, (sim_route){0});
    rp_join join = sim_join(player, "arena", seat_count, 1);
    join.kind = code ? RP_JOIN_CODE : RP_JOIN_QUICK;
    rp_copy_text(join.code, sizeof join.code, code ? code : "");
    rp_client_join(player->client, &join);
    sim_run(f->world, 500 * RP_MILLISECOND);
    return player;
}

static sim_player *arrive(fixture *f, int32_t rating, int seat_count) {
    return arrive_at(f, rating, seat_count, NULL);
}

static const rp_room_view *room_of(const sim_player *player) {
    return rp_client_room(player->client);
}

static bool are_together(const sim_player *first, const sim_player *second) {
    return strcmp(room_of(first)->code, room_of(second)->code) == 0;
}

static void quick_match_takes_the_closest_room(void **state) {
    const sim_player *weak = arrive(*state, 1300, 2), *strong = arrive(*state, 1700, 2);
    assert_false(are_together(weak, strong));
    assert_true(are_together(arrive(*state, 1520, 2), strong));
    assert_true(are_together(arrive(*state, 1200, 2), weak));
}

static void players_who_are_far_apart_meet_after_a_wait(void **state) {
    fixture *f = *state;
    const sim_player *strong = arrive(f, 1800, 2), *unrated = arrive(f, 0, 2);
    sim_run(f->world, 8 * RP_SECOND);
    assert_false(are_together(strong, unrated));

    sim_run(f->world, 2 * RP_SECOND);
    assert_true(are_together(strong, unrated));
    free(sim_finish_match(f->world, 2, 10 * RP_SECOND));
    assert_int_equal(rp_host_metrics_of(f->world->host).rooms, 1);
}

static void two_rooms_that_are_part_full_make_a_full_one(void **state) {
    fixture *f = *state;
    const int32_t ratings[] = {2000, 1000, 2000, 1000};
    for (int i = 0; i < RP_COUNT(ratings); i++) arrive(f, ratings[i], 3);
    assert_true(are_together(f->world->players[1], f->world->players[3]));
    sim_run_until(f->world, f->world->players[0], RP_CLIENT_PLAYING, 30 * RP_SECOND);
    assert_int_equal(rp_host_metrics_of(f->world->host).rooms, 2);
}

static void they_still_meet_after_a_restart(void **state) {
    fixture *f = *state;
    const sim_player *strong = arrive(f, 1800, 2), *weak = arrive(f, 1000, 2);
    sim_kill_host(f->world);
    sim_restart_host(f->world);
    sim_run_until(f->world, weak, RP_CLIENT_PLAYING, 40 * RP_SECOND);
    assert_true(are_together(strong, weak));
}

static void friends_are_not_moved(void **state) {
    fixture *f = *state;
    const sim_player *strong = arrive(f, 1800, 3), *host = arrive(f, 1000, 3);
    const sim_player *friend = arrive_at(f, 1000, 3, room_of(host)->code);
    sim_run(f->world, 30 * RP_SECOND);
    assert_true(are_together(host, friend));
    assert_false(are_together(host, strong));
}

static void nobody_waits_for_ratings_that_are_being_worked_out(void **state) {
    fixture *f = *state;
    const sim_player *strong = arrive(f, 1800, 2);
    f->busy = true;
    assert_true(are_together(strong, arrive(f, 900, 2)));
}

static void a_room_shows_ratings_and_what_its_match_did_to_them(void **state) {
    fixture *f = *state;
    const sim_player *rated = arrive(f, 1100, 2), *unrated = arrive(f, 0, 2);
    const rp_room_seat *seats = room_of(unrated)->seats;
    assert_int_equal(seats[0].rating.value, 1100);
    assert_false(seats[1].rating.known);
    free(sim_finish_match(f->world, 2, 10 * RP_SECOND));
    assert_false(seats[0].rating.has_change);

    f->ratings[0] = 1107;
    memcpy(f->rated_match, rp_client_header(rated->client)->id, sizeof f->rated_match);
    sim_run(f->world, RP_SECOND);
    assert_int_equal(rp_client_phase_of(unrated->client), RP_CLIENT_FINISHED);
    assert_int_equal(seats[0].rating.value, 1107);
    assert_int_equal(seats[0].rating.change, 7);

    rp_client_set_ready(rated->client, true);
    rp_client_set_ready(unrated->client, true);
    sim_run_until(f->world, unrated, RP_CLIENT_PLAYING, 10 * RP_SECOND);
    sim_run(f->world, RP_SECOND / 2);
    assert_false(seats[0].rating.has_change);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(quick_match_takes_the_closest_room),
        TEST(players_who_are_far_apart_meet_after_a_wait),
        TEST(two_rooms_that_are_part_full_make_a_full_one),
        TEST(they_still_meet_after_a_restart),
        TEST(friends_are_not_moved),
        TEST(nobody_waits_for_ratings_that_are_being_worked_out),
        TEST(a_room_shows_ratings_and_what_its_match_did_to_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
