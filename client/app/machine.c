#include "app/machine.h"

const rp_state *rp_find_state(const rp_state *states, const char *name) {
    while (states->name && strcmp(states->name, name) != 0) states++;
    return states->name ? states : NULL;
}

const rp_transition *rp_find_transition(const rp_state *state, const char *name) {
    for (int i = 0; i < RP_MAX_TRANSITIONS && state->transitions[i].name; i++) {
        if (strcmp(state->transitions[i].name, name) == 0) return &state->transitions[i];
    }
    return NULL;
}

static bool leads_to(const rp_transition *transition, const char *name) {
    for (int i = 0; i < RP_MAX_TARGETS && transition->to[i]; i++) {
        if (strcmp(transition->to[i], name) == 0) return true;
    }
    return false;
}

static bool has_way(const rp_state *states, const rp_state *from, const rp_state *to,
                    bool *visited) {
    if (from == to) return true;
    if (visited[from - states]) return false;
    visited[from - states] = true;
    for (const rp_state *next = states; next->name; next++) {
        for (int i = 0; i < RP_MAX_TRANSITIONS; i++) {
            if (leads_to(&from->transitions[i], next->name) && has_way(states, next, to, visited))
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
    if (!is_terminal &&
        !(screen && screen->create && screen->input && screen->update && screen->render)) {
        return rp_fail(error, "it needs a screen with all its phases");
    }
    for (int i = 0; i < RP_MAX_TRANSITIONS && state->transitions[i].name; i++) {
        if (!check_transition(states, state, &state->transitions[i], error)) return false;
    }
    return true;
}

bool rp_machine_check(const rp_state *states, rp_error *error) {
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

const rp_state *rp_machine_follow(const rp_state *states, const rp_state *from,
                                  const rp_transition *transition, rp_desk *desk) {
    const char *target =
        transition->callback ? transition->callback(desk, from->name) : transition->to[0];
    SDL_assert_release(leads_to(transition, target));
    return rp_find_state(states, target);
}
