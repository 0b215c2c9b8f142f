// A state machine that fits in a game's state: it holds a number, and the behaviour stays in a
// constant table. Name the states with an enum, and index the table by it:
//
//     static const rp_machine_step steps[] = {[STANDING] = stand, [FALLING] = fall};
#pragma once

#include <stdint.h>

enum { RP_REST = -1 };

/// Does a state's work. Returns the state to pass on to at once, or RP_REST to stay.
typedef int (*rp_machine_step)(void *subject);

/// Zeroed, it has just entered state 0.
typedef struct rp_machine {
    int32_t state;
    uint32_t age; ///< How often it has come to rest here: 0 on the step that enters the state.
} rp_machine;

/// An entry point: the next run begins with `state`.
static inline void rp_machine_enter(rp_machine *machine, int state) {
    machine->state = state;
    machine->age = 0;
}

/// Steps from state to state until one comes to rest.
static inline void rp_machine_run(rp_machine *machine, const rp_machine_step *steps,
                                  void *subject) {
    for (int next; (next = steps[machine->state](subject)) != RP_REST;) {
        rp_machine_enter(machine, next);
    }
    machine->age++;
}
