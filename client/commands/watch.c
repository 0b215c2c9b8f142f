#include "commands/window.h"

static int run(rp_invocation *call) {
    const char *id = call->arguments.operands[0];
    if (!id[0]) {
        rp_error_set(&call->error, "watch needs ID");
        return RP_EXIT_USAGE;
    }
    return rp_run_window(call, "watch", &(rp_screen_args){.match_id = rp_text_of("%s", id)});
}

const rp_command rp_watch_command = {
    .name = "watch",
    .operands = "ID",
    .summary = "Watch a match on a server, live or over",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_server_flags},
    .run = run,
};
