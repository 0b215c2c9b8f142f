#include "app/states.h"
#include "fixture.h"

#include <pthread.h>

#define SCREEN (&rp_games_screen)

static bool has_way(const rp_state *states, const rp_state *from, const rp_state *to,
                    bool *visited) {
    if (from == to) return true;
    if (visited[from - states]) return false;
    visited[from - states] = true;
    for (const rp_state *next = states; next->name; next++) {
        for (int i = 0; i < RP_MAX_TRANSITIONS; i++) {
            if (rp_leads_to(&from->transitions[i], next->name) &&
                has_way(states, next, to, visited))
                return true;
        }
    }
    return false;
}

static bool connects(const rp_state *states, const rp_state *from, const rp_state *to) {
    size_t count = 0;
    while (states[count].name) count++;
    bool *visited = rp_allocate(count, sizeof *visited);
    bool found = has_way(states, from, to, visited);
    free(visited);
    return found;
}

static bool check_transition(const rp_state *states, const rp_state *state,
                             const rp_transition *transition, rp_error *error) {
    const char *name = transition->name;
    if (rp_find_transition(state, name) != transition)
        return rp_fail(error, "%s is there twice", name);
    if (!transition->to[0]) return rp_fail(error, "%s leads nowhere", name);
    if (transition->to[1] && !transition->callback) {
        return rp_fail(error, "%s has several targets, and no callback to choose", name);
    }
    for (int i = 0; i < RP_MAX_TARGETS && transition->to[i]; i++) {
        const rp_state *target = rp_find_state(states, transition->to[i]);
        if (!target || strcmp(target->name, "start") == 0) {
            return rp_fail(error, "%s cannot lead to %s", name, transition->to[i]);
        }
    }
    return true;
}

static bool check_state(const rp_state *states, const rp_state *state, rp_error *error) {
    const rp_screen *screen = state->screen;
    bool is_terminal = strcmp(state->name, "start") == 0 || strcmp(state->name, "end") == 0;
    if (rp_find_state(states, state->name) != state) return rp_fail(error, "it is there twice");
    if (!is_terminal && !(screen && screen->create && screen->update && screen->render)) {
        return rp_fail(error, "it needs a screen with all its phases");
    }
    for (int i = 0; i < RP_MAX_TRANSITIONS && state->transitions[i].name; i++) {
        if (!check_transition(states, state, &state->transitions[i], error)) return false;
    }
    return true;
}

/// Every name is unique, every target exists, and every state lies on a way from start to end.
static bool check_table(const rp_state *states, rp_error *error) {
    const rp_state *start = rp_find_state(states, "start"), *end = rp_find_state(states, "end");
    if (!start || !end) return rp_fail(error, "the states need a start and an end");
    for (const rp_state *state = states; state->name; state++) {
        if (!check_state(states, state, error)) return rp_fail_in(error, state->name);
    }
    for (const rp_state *state = states; state->name; state++) {
        if (!connects(states, start, state))
            return rp_fail(error, "nothing leads to %s", state->name);
        if (!connects(states, state, end))
            return rp_fail(error, "%s has no way to the end", state->name);
    }
    return true;
}

static void assert_refused(const rp_state *states, const char *cause) {
    rp_error error = {""};
    assert_false(check_table(states, &error));
    assert_contains(error.message, cause);
}

static void the_application_has_a_sound_table(void **state) {
    (void)state;
    rp_error error;
    if (!check_table(rp_states, &error)) fail_msg("%s", error.message);
}

static void a_faulty_table_is_refused_by_name(void **state) {
    (void)state;
    const rp_state start = {"start", NULL, {{"go", {"a"}}}}, end = {"end"};
    const rp_state a = {"a", SCREEN, {{"quit", {"end"}}}};
    assert_refused((rp_state[]){start, a, {0}}, "a start and an end");
    assert_refused((rp_state[]){start, a, a, end, {0}}, "a: it is there twice");
    assert_refused((rp_state[]){start, {"a", NULL, {{"quit", {"end"}}}}, end, {0}},
                   "a: it needs a screen");
    assert_refused((rp_state[]){start, {"a", SCREEN, {{"quit", {"edn"}}}}, end, {0}},
                   "a: quit cannot lead to edn");
    assert_refused((rp_state[]){start, {"a", SCREEN, {{"quit"}}}, end, {0}}, "quit leads nowhere");
    assert_refused(
        (rp_state[]){start, {"a", SCREEN, {{"quit", {"end"}}, {"quit", {"a"}}}}, end, {0}},
        "quit is there twice");
    assert_refused((rp_state[]){start, {"a", SCREEN, {{"quit", {"end", "a"}}}}, end, {0}},
                   "no callback");
    assert_refused((rp_state[]){start, a, {"b", SCREEN, {{"quit", {"end"}}}}, end, {0}},
                   "nothing leads to b");
    assert_refused((rp_state[]){{"start", NULL, {{"go", {"a"}}, {"quit", {"end"}}}},
                                {"a", SCREEN, {{"stay", {"a"}}}},
                                end,
                                {0}},
                   "a has no way to the end");
}

static void a_callback_chooses_among_its_targets(void **state) {
    (void)state;
    rp_app_context *context = RP_NEW(rp_app_context);
    const rp_state *games = rp_find_state(rp_states, "games");
    const rp_transition *back = rp_find_transition(games, "back");
    assert_string_equal(rp_machine_follow(rp_states, games, back, context)->name, "main_menu");
    context->args.online = true;
    assert_string_equal(rp_machine_follow(rp_states, games, back, context)->name, "lobby");
    free(context);
}

static void *request(void *name) {
    rp_request_transition(name);
    return NULL;
}

static const char *requested_transition(void) {
    SDL_Event event;
    return SDL_PeepEvents(&event, 1, SDL_GETEVENT, RP_SDL_TRANSITION, RP_SDL_TRANSITION)
               ? event.user.data1
               : "";
}

static void any_thread_can_request_a_transition(void **state) {
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, request, "rebuilt"), 0);
    pthread_join(thread, NULL);
    assert_string_equal(requested_transition(), "rebuilt");
}

static void a_screen_is_redrawn_only_after_a_change_and_gives_one_result(void **state) {
    fixture *f = *state;
    rp_app_context *context = RP_NEW(rp_app_context);
    context->display = f->display;
    rp_running_screen *screen = rp_screen_create(&rp_main_menu_screen, context);
    rp_screen_activate(screen);
    rp_screen_render(screen, rp_now());
    assert_true(rp_display_due(&context->display) != RP_NEVER); // It is still sliding in.
    rp_screen_render(screen, rp_now() + RP_SECOND);

    fixture_press(context, SDLK_UP); // The selection is at the top already.
    fixture_press(context, SDLK_x);
    assert_true(rp_display_due(&context->display) == RP_NEVER);
    fixture_press(context, SDLK_DOWN);
    assert_true(rp_display_due(&context->display) != RP_NEVER);

    fixture_press(context, SDLK_RETURN);
    fixture_press(context, SDLK_RETURN);
    assert_string_equal(requested_transition(), "online");
    assert_string_equal(requested_transition(), "");
    rp_screen_deactivate(screen);
    f->display = context->display;
    free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_application_has_a_sound_table),
        cmocka_unit_test(a_faulty_table_is_refused_by_name),
        cmocka_unit_test(a_callback_chooses_among_its_targets),
        FIXTURE_TEST(any_thread_can_request_a_transition),
        FIXTURE_TEST(a_screen_is_redrawn_only_after_a_change_and_gives_one_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
