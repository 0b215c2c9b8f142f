#include "admin/commands.h"

#include "admin/desk.h"
#include "archive/audit.h"
#include "core/replay.h"
#include "format/name.h"
#include "sys/logger.h"

#include <inttypes.h>
#include <limits.h>

/// An import is stored in batches that are too short for a live match to notice.
enum { BATCH_FILES = 100, BATCH_SIZE = 4 << 20 };

/// Gets orders carried out: by the server if it is running, and else here.
typedef struct errand {
    rp_server_call *call;
    rp_office office; ///< Its archive is open once that has been needed.
    rp_buffer order;
    bool all_done;
} errand;

/// Returns false if the order reached nobody.
static bool deliver(errand *self) {
    rp_server_call *call = self->call;
    rp_office *office = &self->office;
    rp_buffer report = {0};
    int connection = office->archive ? -1 : rp_desk_connect(call->database.text);
    bool delivered;
    if (connection >= 0) {
        delivered = rp_desk_ask(connection, rp_buffer_bytes(&self->order), &report, &call->error);
    } else {
        rp_error error;
        if (!office->archive) {
            office->archive = rp_archive_open(call->database.text, &call->library, NULL, &error);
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

static int order(rp_server_call *call, rp_verb verb, char *const *subjects, int count) {
    errand self = {call, .all_done = true};
    rp_order_begin(&self.order, verb);
    for (int i = 0; i < count; i++) rp_order_add(&self.order, subjects[i], (rp_bytes){0});
    return finish(&self);
}

static int import(rp_server_call *call) {
    errand self = {call, .all_done = true};
    bool reachable = true;
    for (int i = 0; i < call->operand_count && reachable; i++) {
        rp_buffer file = {0};
        rp_error error;
        if (rp_file_read(call->operands[i], RP_MAX_REPLAY_SIZE, &file, &error)) {
            if (!self.order.size) rp_order_begin(&self.order, RP_IMPORT);
            rp_order_add(&self.order, call->operands[i], rp_buffer_bytes(&file));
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

static int delete_matches(rp_server_call *call) {
    return order(call, RP_DELETE, call->operands, call->operand_count);
}

static int prune(rp_server_call *call) {
    int64_t days = -1;
    if (!rp_flag_integer(&call->arguments, "older-than", 0, INT32_MAX, &days, &call->error) ||
        (days < 0 && !rp_fail(&call->error, "prune needs --older-than DAYS"))) {
        return RP_EXIT_USAGE;
    }
    return order(call, RP_PRUNE, &(char *){(char *)rp_flag_text(&call->arguments, "older-than")},
                 1);
}

static int order_on_name(rp_server_call *call, rp_verb verb) {
    char name[RP_NAME_SIZE];
    if (!rp_name_clean(call->operands[0], name, &call->error)) return RP_EXIT_USAGE;
    return order(call, verb, &(char *){name}, 1);
}

static int ban(rp_server_call *call) {
    return order_on_name(call, RP_BAN);
}

static int release(rp_server_call *call) {
    return order_on_name(call, RP_RELEASE);
}

static int back_up(rp_server_call *call) {
    const char *copy = call->operands[0];
    if (!rp_archive_back_up(call->database.text, copy, &call->error)) return RP_EXIT_FAILURE;
    printf("%s: written\n", copy);
    return RP_EXIT_SUCCESS;
}

static int verify(rp_server_call *call) {
    rp_audit_totals totals = {0};
    rp_error error;
    if (!rp_audit_all(call->database.text, &call->library, stdout, &totals, &error)) {
        rp_error_set(&call->error, "%s: %s", call->database.text, error.message);
        return RP_EXIT_FAILURE;
    }
    printf("%" PRId64 " ok, %" PRId64 " different, %" PRId64 " skipped for want of their game\n",
           totals.same, totals.different, totals.without_game);
    return totals.different ? RP_EXIT_FAILURE : RP_EXIT_SUCCESS;
}

static const rp_flag prune_flags[] = {
    {"older-than", "DAYS", "the age from which matches are removed"}, {0}};

const rp_server_command rp_admin_commands[] = {
    {"backup", "FILE", "Copy the database to a new file", 1, 1, back_up},
    {"import", "FILE...", "Re-run replays, and add them to the lists", 1, INT_MAX, import,
     .needs_games = true, .makes_database = true},
    {"delete", "ID...", "Remove matches that have ended", 1, INT_MAX, delete_matches},
    {"prune", "--older-than DAYS", "Remove old matches, except those on a leaderboard", 0, 0, prune,
     prune_flags},
    {"verify", "", "Re-run the stored matches, and list those that now differ", 0, 0, verify,
     .needs_games = true},
    {"ban", "NAME", "Shut out a name, and the player who owns it", 1, 1, ban},
    {"release", "NAME", "Make a name free for anyone, and lift its ban", 1, 1, release},
    {0},
};
