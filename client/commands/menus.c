#include "commands/window.h"

static int run(rp_invocation *call) {
    return rp_run_window(call, "menus", NULL);
}

const rp_command rp_menus_command = {
    .name = "",
    .operands = "",
    .summary = "Open the menus",
    .flags = {rp_name_flags, rp_server_flags},
    .run = run,
};
