// A state machine that is declared in one table, and runs from "start" to "end".
#pragma once

#include "screens/screen.h"

enum { RP_MAX_TRANSITIONS = 12, RP_MAX_TARGETS = 8 };

/// Runs between two screens, when no other thread does, and returns one of its transition's
/// targets.
typedef const char *rp_callback(rp_app_context *context);

typedef struct rp_transition {
    const char *name;
    const char *to[RP_MAX_TARGETS]; ///< One state, or those that the callback chooses among.
    rp_callback *callback;
} rp_transition;

/// A table of these ends with a zeroed one.
typedef struct rp_state {
    const char *name;
    const rp_screen *screen; ///< Every state has one but "start" and "end".
    rp_transition transitions[RP_MAX_TRANSITIONS];
    bool stays_connected; ///< It takes over the last state's connection to the server.
} rp_state;

/// The application's own.
extern const rp_state rp_states[];

// These give NULL if there is none.
const rp_state *rp_find_state(const rp_state *states, const char *name);
const rp_transition *rp_find_transition(const rp_state *state, const char *name);

bool rp_leads_to(const rp_transition *transition, const char *state);

/// Runs any callback, and returns the state that the transition leads to.
const rp_state *rp_machine_follow(const rp_state *states, const rp_state *from,
                                  const rp_transition *transition, rp_app_context *context);
