// `reprise`: finds the subcommand, reads its arguments, loads the games and runs it.
#include "commands/command.h"
#include "sys/logger.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const rp_command *find_command(const char *name) {
    const rp_command *const *command = rp_commands;
    while (*command && strcmp((*command)->name, name) != 0) command++;
    return *command;
}

static void print_help(const rp_command *command, const rp_flag *const *flags) {
    if (command->name[0]) {
        printf("Usage: reprise %s %s [OPTION]...\n\n%s.\n", command->name, command->operands,
               command->summary);
    } else {
        puts("Usage: reprise [COMMAND] [OPTION]...\n\nCommands, each with its own --help:");
        for (const rp_command *const *each = rp_commands; *each; each++) {
            printf("  %-8s %-14s %s\n", (*each)->name[0] ? (*each)->name : "(none)",
                   (*each)->operands, (*each)->summary);
        }
    }
    puts("\nOptions:");
    rp_flags_print(stdout, flags);
}

static int run(const rp_command *command, rp_invocation *call, int argc, char **argv) {
    const rp_flag *flags[RP_MAX_FLAG_LISTS + 2] = {0};
    int lists = 0;
    for (; lists < RP_MAX_FLAG_LISTS && command->flags[lists]; lists++) {
        flags[lists] = command->flags[lists];
    }
    flags[lists] = rp_common_flags;

    rp_arguments *arguments = &call->arguments;
    if (!rp_arguments_parse(arguments, argc, argv, flags, &call->error)) return RP_EXIT_USAGE;
    if (rp_flag_text(arguments, "help")) {
        print_help(command, flags);
        return RP_EXIT_SUCCESS;
    }
    if (rp_flag_text(arguments, "version")) {
        puts("reprise " REPRISE_VERSION);
        return RP_EXIT_SUCCESS;
    }
    if (arguments->operand_count < command->min_operands) {
        rp_error_set(&call->error, "%s needs %s", command->name, command->operands);
        return RP_EXIT_USAGE;
    }
    if (arguments->operand_count > command->max_operands) {
        rp_error_set(&call->error, "unexpected argument \"%s\"",
                     arguments->operands[command->max_operands]);
        return RP_EXIT_USAGE;
    }
    if (!command->needs_no_games &&
        !rp_arguments_load_games(arguments, call->program, &call->library, &call->error)) {
        return RP_EXIT_FAILURE;
    }
    call->error.message[0] = '\0';
    return command->run(call);
}

/// Where the command's name stands, or 0. `--games DIR` may come before it.
static int find_name(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] != '-') return i;
        if (strcmp(argv[i], "--games") == 0) {
            i++;
        } else if (strncmp(argv[i], "--games=", strlen("--games=")) != 0) {
            break;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    rp_logger_set((rp_logger){.program = "reprise", .level = RP_INFO});
    signal(SIGXFSZ, SIG_IGN); // A write past the file size limit then fails with a cause.
    rp_invocation call = {.program = argv[0]};
    int place = find_name(argc, argv);
    const char *name = place ? argv[place] : "";
    const rp_command *command = find_command(name);
    if (!command) {
        rp_say(RP_ERROR, "unknown command \"%s\" (see reprise --help)", name);
        return RP_EXIT_USAGE;
    }
    if (place) memmove(argv + place, argv + place + 1, (size_t)(argc-- - place) * sizeof *argv);

    int status = run(command, &call, argc, argv);
    if (status == RP_EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        rp_error_set(&call.error, "cannot write the output: %s", strerror(errno));
        status = RP_EXIT_FAILURE;
    }
    if (status == RP_EXIT_USAGE) {
        rp_say(RP_ERROR, "%s (see reprise %s%s--help)", call.error.message, name, *name ? " " : "");
    } else if (status != RP_EXIT_SUCCESS && call.error.message[0]) {
        rp_say(RP_ERROR, "%s", call.error.message);
    }
    rp_arguments_free(&call.arguments);
    rp_library_close(&call.library);
    return status;
}
