// `reprise-people` is `reprise`, but its bots and scripts are seated as people, so that a test can
// play a match that counts. With DEVICES set to a folder, each also has a key of its own in there.
#include "commands/setup.h"
#include "online/client.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's own names.
__typeof__(rp_setup_player) __real_rp_setup_player, __wrap_rp_setup_player;
__typeof__(rp_client_open) __real_rp_client_open, __wrap_rp_client_open;

rp_client *__wrap_rp_client_open(const rp_client_config *config, rp_error *error) {
    static int count;
    const char *devices = getenv("DEVICES");
    if (devices) setenv("XDG_DATA_HOME", rp_path_of("%s/%d", devices, count++).text, true);
    return __real_rp_client_open(config, error);
}

rp_player __wrap_rp_setup_player(const rp_chosen_setup *setup, int seat, const char *name,
                                 bool bot) {
    (void)bot;
    return __real_rp_setup_player(setup, seat, name, false);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
