#include "commands/command.h"
#include "starter/starter.h"

#include <string.h>

static const rp_flag flags[] = {
    {"flat", NULL, "keep the state in one flat struct: faster, but no heap, globals or libm"},
    {0},
};

static void print_next_steps(const char *name, const char *reprise) {
    printf("Made %s/%s.c, a game for two. Next:\n\n", name, name);
    printf("  cd %s\n", name);
    printf("  cmake -B build && cmake --build build\n");
    printf("  %s play %s --games build/games --reload\n", reprise, name);
    printf("  ctest --test-dir build\n\n");
    printf("Then host it, and watch two bots at http://127.0.0.1:7470/live:\n\n");
    printf("  %s-server --games build/games &\n", reprise);
    printf("  %s bots %s --games build/games --server 127.0.0.1\n", reprise, name);
}

static int run(rp_invocation *call) {
    const char *name = call->arguments.operands[0];
    rp_error *error = &call->error;
    if (!rp_starter_check_name(name, error)) return RP_EXIT_USAGE;
    rp_path prefix = rp_install_root(call->program);
    bool sandboxed = !rp_flag_text(&call->arguments, "flat");
    if (!rp_starter_write(name, prefix.text, sandboxed, error)) return RP_EXIT_FAILURE;
    bool on_path = !strchr(call->program, '/');
    print_next_steps(name, on_path ? "reprise" : rp_path_of("%s/bin/reprise", prefix.text).text);
    return RP_EXIT_SUCCESS;
}

const rp_command rp_new_command = {
    .name = "new",
    .operands = "NAME",
    .summary = "Start a game project in ./NAME",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .needs_no_games = true,
    .run = run,
};
