// `reprise-people` is `reprise`, but its bots and scripts are seated as people, so that a test can
// play a match that counts.
#include "commands/setup.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's own names.
__typeof__(rp_setup_player) __real_rp_setup_player, __wrap_rp_setup_player;

rp_player __wrap_rp_setup_player(const rp_chosen_setup *setup, int seat, const char *name,
                                 bool bot) {
    (void)bot;
    return __real_rp_setup_player(setup, seat, name, false);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
