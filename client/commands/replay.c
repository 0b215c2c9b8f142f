#include "commands/window.h"

static int run(rp_invocation *call) {
    return rp_run_window_with_replay(call, call->arguments.operands[0],
                                     &(rp_screen_args){.purpose = RP_TO_WATCH});
}

const rp_command rp_replay_command = {
    .name = "replay",
    .operands = "FILE|URL",
    .summary = "Watch a replay",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
