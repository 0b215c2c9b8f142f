#include "admin/commands.h"

#include "admin/admin.h"
#include "core/replay.h"
#include "format/name.h"
#include "rerun/audit.h"
#include "sys/logger.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/// An import is stored in batches that are too short for a live match to notice.
enum { BATCH_FILES = 100, BATCH_SIZE = 4 << 20 };

const rp_flag rp_database_flags[] = {
    {"db", "FILE", "the database (default: reprise/server.db in $XDG_DATA_HOME)"}, {0}};

bool rp_find_database(rp_invocation *call, bool may_be_new, rp_path *path) {
    const char *given = rp_flag_text(&call->arguments, "db");
    // Without a folder, SQLite would take a name such as ":memory:" or "file:x" for something else.
    if (given) *path = rp_path_of("%s%s", strchr(given, ':') && *given != '/' ? "./" : "", given);
    if (!given && !rp_data_path("server.db", path, &call->error)) return false;
    return may_be_new || access(path->text, F_OK) == 0 ||
           rp_fail(&call->error, "cannot use the database %s: %s", path->text, strerror(errno));
}

/// Sends requests to the server if it is running, and otherwise executes them in this process.
typedef struct admin_client {
    rp_invocation *call;
    rp_path database;
    rp_admin admin; ///< Its archive is open once that has been needed.
    rp_buffer request;
    bool all_done;
} admin_client;

/// Returns false if the request reached nobody.
static bool send_request(admin_client *self) {
    rp_invocation *call = self->call;
    rp_admin *admin = &self->admin;
    rp_buffer response = {0};
    int connection = admin->archive ? -1 : rp_admin_socket_connect(self->database.text);
    bool sent;
    if (connection >= 0) {
        sent = rp_admin_socket_call(connection, rp_buffer_bytes(&self->request), &response,
                                    &call->error);
    } else {
        rp_error error;
        if (!admin->archive) {
            admin->archive = rp_archive_open(self->database.text, &call->library, NULL, &error);
        }
        admin->library = &call->library;
        sent = admin->archive || rp_fail(&call->error, "%s", error.message);
        if (sent) rp_admin_execute(admin, rp_buffer_bytes(&self->request), &response);
    }
    self->all_done &= rp_admin_response_print(rp_buffer_bytes(&response)) && sent;
    self->request.size = 0;
    rp_buffer_free(&response);
    return sent;
}

static int finish(admin_client *self) {
    if (self->request.size) send_request(self);
    rp_buffer_free(&self->request);
    rp_archive_close(self->admin.archive);
    return self->all_done ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

static int run_action(rp_invocation *call, rp_admin_action action, char *const *subjects,
                      int count) {
    admin_client self = {call, .all_done = true};
    if (!rp_find_database(call, false, &self.database)) return RP_EXIT_FAILURE;
    rp_admin_request_begin(&self.request, action);
    for (int i = 0; i < count; i++) rp_admin_request_add(&self.request, subjects[i], (rp_bytes){0});
    return finish(&self);
}

static int import(rp_invocation *call) {
    admin_client self = {call, .all_done = true};
    if (!rp_find_database(call, true, &self.database)) return RP_EXIT_FAILURE;
    bool reachable = true;
    for (int i = 0; i < call->arguments.operand_count && reachable; i++) {
        rp_buffer file = {0};
        rp_error error;
        if (rp_file_read(call->arguments.operands[i], RP_MAX_REPLAY_SIZE, &file, &error)) {
            if (!self.request.size) rp_admin_request_begin(&self.request, RP_IMPORT);
            rp_admin_request_add(&self.request, call->arguments.operands[i],
                                 rp_buffer_bytes(&file));
        } else {
            rp_say(RP_ERROR, "%s", error.message);
            self.all_done = false;
        }
        rp_buffer_free(&file);
        bool full = (i + 1) % BATCH_FILES == 0 || self.request.size >= BATCH_SIZE;
        if (full && self.request.size) reachable = send_request(&self);
    }
    return finish(&self);
}

static int delete_matches(rp_invocation *call) {
    for (int i = 0; i < call->arguments.operand_count; i++) {
        for (char *next = call->arguments.operands[i]; *next; next++)
            *next = (char)tolower((uint8_t)*next);
    }
    return run_action(call, RP_DELETE, call->arguments.operands, call->arguments.operand_count);
}

static int prune(rp_invocation *call) {
    int64_t days = -1;
    if (!rp_flag_integer(&call->arguments, "older-than", 0, INT32_MAX, &days, &call->error) ||
        (days < 0 && !rp_fail(&call->error, "prune needs --older-than DAYS"))) {
        return RP_EXIT_USAGE;
    }
    return run_action(call, RP_PRUNE,
                      &(char *){(char *)rp_flag_text(&call->arguments, "older-than")}, 1);
}

static int run_on_name(rp_invocation *call, rp_admin_action action) {
    char name[RP_NAME_SIZE];
    if (!rp_name_clean(call->arguments.operands[0], name, &call->error)) return RP_EXIT_USAGE;
    return run_action(call, action, &(char *){name}, 1);
}

static int ban(rp_invocation *call) {
    return run_on_name(call, RP_BAN);
}

static int release(rp_invocation *call) {
    return run_on_name(call, RP_RELEASE);
}

static int back_up(rp_invocation *call) {
    const char *copy = call->arguments.operands[0];
    rp_path database;
    if (!rp_find_database(call, false, &database) ||
        !rp_archive_back_up(database.text, copy, &call->error)) {
        return RP_EXIT_FAILURE;
    }
    printf("%s: written\n", copy);
    return RP_EXIT_SUCCESS;
}

static int verify(rp_invocation *call) {
    rp_audit_totals totals = {0};
    rp_error error;
    rp_path database;
    if (!rp_find_database(call, false, &database)) return RP_EXIT_FAILURE;
    if (!rp_audit_all(database.text, &call->library, stdout, &totals, &error)) {
        rp_error_set(&call->error, "%s: %s", database.text, error.message);
        return RP_EXIT_FAILURE;
    }
    printf("%" PRId64 " ok, %" PRId64 " different, %" PRId64 " skipped for want of their game\n",
           totals.same, totals.different, totals.without_game);
    return totals.different ? RP_EXIT_FAILURE : RP_EXIT_SUCCESS;
}

static const rp_flag prune_flags[] = {
    {"older-than", "DAYS", "the age from which matches are removed"}, {0}};

const rp_command rp_backup_command = {
    .name = "backup",
    .operands = "FILE",
    .summary = "Copy the database to a new file",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_database_flags},
    .needs_no_games = true,
    .run = back_up,
};

const rp_command rp_import_command = {
    .name = "import",
    .operands = "FILE...",
    .summary = "Re-run replays, and add them to the lists",
    .min_operands = 1,
    .max_operands = RP_MANY,
    .flags = {rp_database_flags},
    .run = import,
};

const rp_command rp_delete_command = {
    .name = "delete",
    .operands = "ID...",
    .summary = "Remove matches that have ended",
    .min_operands = 1,
    .max_operands = RP_MANY,
    .flags = {rp_database_flags},
    .needs_no_games = true,
    .run = delete_matches,
};

const rp_command rp_prune_command = {
    .name = "prune",
    .operands = "--older-than DAYS",
    .summary = "Remove old matches, except those on a leaderboard",
    .flags = {prune_flags, rp_database_flags},
    .needs_no_games = true,
    .run = prune,
};

const rp_command rp_audit_command = {
    .name = "verify",
    .operands = "",
    .summary = "Re-run the stored matches, and list those that now differ",
    .flags = {rp_database_flags},
    .run = verify,
};

const rp_command rp_ban_command = {
    .name = "ban",
    .operands = "NAME",
    .summary = "Shut out a name, and the player who owns it",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_database_flags},
    .needs_no_games = true,
    .run = ban,
};

const rp_command rp_release_command = {
    .name = "release",
    .operands = "NAME",
    .summary = "Make a name free for anyone, and lift its ban",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_database_flags},
    .needs_no_games = true,
    .run = release,
};
