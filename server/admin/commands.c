#include "admin/commands.h"

#include "admin/desk.h"
#include "archive/audit.h"
#include "core/replay.h"
#include "format/name.h"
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

/// Gets orders carried out: by the server if it is running, and else here.
typedef struct errand {
    rp_invocation *call;
    rp_path database;
    rp_office office; ///< Its archive is open once that has been needed.
    rp_buffer order;
    bool all_done;
} errand;

/// Returns false if the order reached nobody.
static bool deliver(errand *self) {
    rp_invocation *call = self->call;
    rp_office *office = &self->office;
    rp_buffer report = {0};
    int connection = office->archive ? -1 : rp_desk_connect(self->database.text);
    bool delivered;
    if (connection >= 0) {
        delivered = rp_desk_ask(connection, rp_buffer_bytes(&self->order), &report, &call->error);
    } else {
        rp_error error;
        if (!office->archive) {
            office->archive = rp_archive_open(self->database.text, &call->library, NULL, &error);
        }
        office->library = &call->library;
        delivered = office->archive || rp_fail(&call->error, "%s", error.message);
        if (delivered) rp_order_carry_out(office, rp_buffer_bytes(&self->order), &report);
    }
    self->all_done &= rp_report_print(rp_buffer_bytes(&report)) && delivered;
    self->order.size = 0;
    rp_buffer_free(&report);
    return delivered;
}

static int finish(errand *self) {
    if (self->order.size) deliver(self);
    rp_buffer_free(&self->order);
    rp_archive_close(self->office.archive);
    return self->all_done ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

static int order(rp_invocation *call, rp_verb verb, char *const *subjects, int count) {
    errand self = {call, .all_done = true};
    if (!rp_find_database(call, false, &self.database)) return RP_EXIT_FAILURE;
    rp_order_begin(&self.order, verb);
    for (int i = 0; i < count; i++) rp_order_add(&self.order, subjects[i], (rp_bytes){0});
    return finish(&self);
}

static int import(rp_invocation *call) {
    errand self = {call, .all_done = true};
    if (!rp_find_database(call, true, &self.database)) return RP_EXIT_FAILURE;
    bool reachable = true;
    for (int i = 0; i < call->arguments.operand_count && reachable; i++) {
        rp_buffer file = {0};
        rp_error error;
        if (rp_file_read(call->arguments.operands[i], RP_MAX_REPLAY_SIZE, &file, &error)) {
            if (!self.order.size) rp_order_begin(&self.order, RP_IMPORT);
            rp_order_add(&self.order, call->arguments.operands[i], rp_buffer_bytes(&file));
        } else {
            rp_say(RP_ERROR, "%s", error.message);
            self.all_done = false;
        }
        rp_buffer_free(&file);
        bool full = (i + 1) % BATCH_FILES == 0 || self.order.size >= BATCH_SIZE;
        if (full && self.order.size) reachable = deliver(&self);
    }
    return finish(&self);
}

static int delete_matches(rp_invocation *call) {
    for (int i = 0; i < call->arguments.operand_count; i++) {
        for (char *next = call->arguments.operands[i]; *next; next++)
            *next = (char)tolower((uint8_t)*next);
    }
    return order(call, RP_DELETE, call->arguments.operands, call->arguments.operand_count);
}

static int prune(rp_invocation *call) {
    int64_t days = -1;
    if (!rp_flag_integer(&call->arguments, "older-than", 0, INT32_MAX, &days, &call->error) ||
        (days < 0 && !rp_fail(&call->error, "prune needs --older-than DAYS"))) {
        return RP_EXIT_USAGE;
    }
    return order(call, RP_PRUNE, &(char *){(char *)rp_flag_text(&call->arguments, "older-than")},
                 1);
}

static int order_on_name(rp_invocation *call, rp_verb verb) {
    char name[RP_NAME_SIZE];
    if (!rp_name_clean(call->arguments.operands[0], name, &call->error)) return RP_EXIT_USAGE;
    return order(call, verb, &(char *){name}, 1);
}

static int ban(rp_invocation *call) {
    return order_on_name(call, RP_BAN);
}

static int release(rp_invocation *call) {
    return order_on_name(call, RP_RELEASE);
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
