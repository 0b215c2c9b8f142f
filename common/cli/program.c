#include "cli/program.h"

#include "sys/logger.h"
#include "sys/process.h"

#include <errno.h>
#include <string.h>

static const rp_flag common_flags[] = {
    {"games", "DIR", "also load the games in this folder (repeatable)"},
    {"help", NULL, "show this help", 'h'},
    {"version", NULL, "show the version"},
    {0},
};

typedef struct flag_lists {
    const rp_flag *lists[RP_MAX_FLAG_LISTS + 2];
} flag_lists;

static flag_lists flags_of(const rp_command *command) {
    flag_lists all = {0};
    int count = 0;
    for (; count < RP_MAX_FLAG_LISTS && command->flags[count]; count++) {
        all.lists[count] = command->flags[count];
    }
    all.lists[count] = common_flags;
    return all;
}

static const rp_command *find_command(const rp_command *const *commands, const char *name) {
    while (*commands && strcmp((*commands)->name, name) != 0) commands++;
    return *commands;
}

static void print_help(const char *program, const rp_command *const *commands,
                       const rp_command *command) {
    if (command->name[0]) {
        printf("Usage: %s %s%s%s [OPTION]...\n\n%s.\n", program, command->name,
               command->operands[0] ? " " : "", command->operands, command->summary);
    } else {
        printf("Usage: %s [COMMAND] [OPTION]...\n\nCommands, each with its own --help:\n", program);
        printf("  %-26s %s\n", "(none)", command->summary);
        for (const rp_command *const *each = commands; *each; each++) {
            if (*each == command) continue;
            printf("  %-8s %-17s %s\n", (*each)->name, (*each)->operands, (*each)->summary);
        }
    }
    puts("\nOptions:");
    flag_lists flags = flags_of(command);
    rp_flags_print(stdout, flags.lists);
}

static bool check_operands(const rp_command *command, const rp_arguments *arguments,
                           rp_error *error) {
    if (arguments->operand_count < command->min_operands) {
        return rp_fail(error, "%s needs %s", command->name, command->operands);
    }
    return arguments->operand_count <= command->max_operands ||
           rp_fail(error, "unexpected argument \"%s\"", arguments->operands[command->max_operands]);
}

static bool load_games(rp_invocation *call) {
    const char *folder;
    for (int i = 0; (folder = rp_flag_nth(&call->arguments, "games", i)); i++) {
        if (!rp_library_add_folder(&call->library, folder, &call->error)) return false;
    }
    return rp_library_add_installed(&call->library, call->program, &call->error);
}

static int run(const char *program, const rp_command *const *commands, const rp_command *command,
               rp_invocation *call) {
    if (rp_flag_text(&call->arguments, "help")) {
        print_help(program, commands, command);
        return RP_EXIT_SUCCESS;
    }
    if (rp_flag_text(&call->arguments, "version")) {
        printf("%s " REPRISE_VERSION "\n", program);
        return RP_EXIT_SUCCESS;
    }
    if (!check_operands(command, &call->arguments, &call->error)) return RP_EXIT_USAGE;
    if (!command->needs_no_games && !load_games(call)) return RP_EXIT_FAILURE;
    call->error.message[0] = '\0';
    return command->run(call);
}

int rp_program_run(const char *program, const rp_command *const *commands, int argc, char **argv) {
    rp_logger_set((rp_logger){.program = program, .level = RP_INFO});
    rp_prepare_process();
    flag_lists flags = flags_of(find_command(commands, ""));
    const int place = rp_arguments_first_operand(argc, argv, flags.lists);
    const char *name = place ? argv[place] : "";
    const rp_command *command = find_command(commands, name);
    if (!command) {
        rp_say(RP_ERROR, "unknown command \"%s\" (see %s --help)", name, program);
        rp_show_last_words(rp_last_complaint().message);
        return RP_EXIT_USAGE;
    }
    if (place) memmove(argv + place, argv + place + 1, (size_t)(argc-- - place) * sizeof *argv);

    rp_invocation call = {.program = argv[0]};
    flags = flags_of(command);
    int status = rp_arguments_parse(&call.arguments, argc, argv, flags.lists, &call.error)
                     ? run(program, commands, command, &call)
                     : RP_EXIT_USAGE;
    if (status == RP_EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        rp_error_set(&call.error, "cannot write the output: %s", strerror(errno));
        status = RP_EXIT_FAILURE;
    }
    if (status == RP_EXIT_USAGE) {
        rp_say(RP_ERROR, "%s (see %s %s%s--help)", call.error.message, program, name,
               *name ? " " : "");
    } else if (status != RP_EXIT_SUCCESS && call.error.message[0]) {
        rp_say(RP_ERROR, "%s", call.error.message);
    }
    if (status != RP_EXIT_SUCCESS) rp_show_last_words(rp_last_complaint().message);
    rp_buffer_free(&call.arguments.flags);
    rp_library_close(&call.library);
    return status;
}
