// `reprise-server`: finds the command, reads its arguments, and runs it.
#include "archive/rerun.h"
#include "serve.h"
#include "sys/logger.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const rp_flag database_flags[] = {
    {"db", "FILE", "the database (default: reprise/server.db in $XDG_DATA_HOME)"}, {0}};

static void print_help(const rp_server_command *command) {
    if (command->name[0]) {
        printf("Usage: reprise-server %s %s [OPTION]...\n\n%s.\n", command->name, command->operands,
               command->summary);
    } else {
        printf("Usage: reprise-server [COMMAND] [OPTION]...\n\n%s.\n\n", command->summary);
        puts("Commands, which work whether or not the server is running:");
        for (const rp_server_command *each = rp_admin_commands; each->name; each++) {
            printf("  %-8s %-18s %s\n", each->name, each->operands, each->summary);
        }
    }
    puts("\nOptions:");
    if (command->flags) rp_flags_print(stdout, (const rp_flag *[]){command->flags, NULL});
    rp_flags_print(stdout, (const rp_flag *[]){database_flags, rp_common_flags, NULL});
}

/// Options may come before the command's name, so those of every command are read at first.
static const rp_server_command *find_command(rp_server_call *call, int argc, char **argv) {
    rp_buffer lists = {0};
    const rp_flag *const shared[] = {rp_serve_command.flags, database_flags, rp_common_flags, NULL};
    for (const rp_server_command *each = rp_admin_commands; each->name; each++) {
        if (each->flags) rp_buffer_append(&lists, &each->flags, sizeof each->flags);
    }
    rp_buffer_append(&lists, shared, sizeof shared);
    rp_arguments *arguments = &call->arguments;
    bool parsed =
        rp_arguments_parse(arguments, argc, argv, RP_ITEMS(const rp_flag *, &lists), &call->error);
    rp_buffer_free(&lists);
    if (!parsed) return NULL;
    if (!arguments->operand_count) return &rp_serve_command;

    call->operands = arguments->operands + 1;
    call->operand_count = arguments->operand_count - 1;
    for (const rp_server_command *each = rp_admin_commands; each->name; each++) {
        if (strcmp(each->name, arguments->operands[0]) == 0) return each;
    }
    rp_error_set(&call->error, "unknown command \"%s\"", arguments->operands[0]);
    return NULL;
}

static bool lists(const rp_flag *flags, const char *name) {
    while (flags && flags->name && strcmp(flags->name, name) != 0) flags++;
    return flags && flags->name;
}

static bool check_usage(const rp_server_command *command, rp_server_call *call) {
    for (int i = 0; i < RP_LENGTH(rp_given_flag, &call->arguments.flags); i++) {
        const char *name = RP_ITEMS(rp_given_flag, &call->arguments.flags)[i].name;
        if (!lists(command->flags, name) && !lists(database_flags, name) &&
            !lists(rp_common_flags, name)) {
            return rp_fail(&call->error, "--%s belongs to another command", name);
        }
    }
    if (call->operand_count < command->min_operands) {
        return rp_fail(&call->error, "%s needs %s", command->name, command->operands);
    }
    return call->operand_count <= command->max_operands ||
           rp_fail(&call->error, "unexpected argument \"%s\"",
                   call->operands[command->max_operands]);
}

static bool find_database(const rp_server_command *command, rp_server_call *call) {
    const char *given = rp_flag_text(&call->arguments, "db");
    // Without a folder, SQLite would take a name such as ":memory:" or "file:x" for something else.
    if (given)
        call->database = rp_path_of("%s%s", strchr(given, ':') && *given != '/' ? "./" : "", given);
    if (!given && !rp_data_path("server.db", &call->database, &call->error)) return false;
    return command->makes_database || access(call->database.text, F_OK) == 0 ||
           rp_fail(&call->error, "cannot use the database %s: %s", call->database.text,
                   strerror(errno));
}

static int run(rp_server_call *call, int argc, char **argv) {
    const rp_server_command *command = find_command(call, argc, argv);
    if (!command) return RP_EXIT_USAGE;
    if (rp_flag_text(&call->arguments, "help")) {
        print_help(command);
        return RP_EXIT_SUCCESS;
    }
    if (rp_flag_text(&call->arguments, "version")) {
        puts("reprise-server " REPRISE_VERSION);
        return RP_EXIT_SUCCESS;
    }
    if (!check_usage(command, call)) return RP_EXIT_USAGE;
    if (!find_database(command, call) ||
        (command->needs_games &&
         !rp_arguments_load_games(&call->arguments, call->program, &call->library, &call->error))) {
        return RP_EXIT_FAILURE;
    }
    call->error.message[0] = '\0';
    return command->run(call);
}

int main(int argc, char **argv) {
    rp_rerunner_enter(argc, argv);
    rp_logger_set((rp_logger){.program = "reprise-server", .level = RP_INFO});
    signal(SIGXFSZ, SIG_IGN); // A write past the file size limit then fails with a cause.
    umask(0077);
    rp_server_call call = {.program = argv[0]};
    int status = run(&call, argc, argv);
    if (status == RP_EXIT_USAGE) {
        rp_say(RP_ERROR, "%s (see reprise-server --help)", call.error.message);
    } else if (status != RP_EXIT_SUCCESS && call.error.message[0]) {
        rp_say(RP_ERROR, "%s", call.error.message);
    }
    rp_arguments_free(&call.arguments);
    rp_library_close(&call.library);
    return status;
}
