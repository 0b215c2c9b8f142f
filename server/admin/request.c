#include "admin/admin.h"

#include "admin/reports.h"
#include "archive/change.h"
#include "archive/moderation.h"
#include "archive/tokens.h"
#include "format/name.h"
#include "format/number.h"
#include "sys/logger.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

typedef struct item {
    const char *subject;
    rp_bytes contents;
} item;

static void wire_item(rp_wire *wire, item *fields) {
    rp_bytes subject = {(const uint8_t *)fields->subject, strlen(fields->subject) + 1};
    rp_wire_bytes(wire, &subject);
    rp_wire_require(wire, subject.size && !subject.data[subject.size - 1]);
    fields->subject = (const char *)subject.data;
    rp_wire_bytes(wire, &fields->contents);
}

void rp_admin_request_begin(rp_buffer *request, rp_admin_action action) {
    rp_wire wire = rp_wire_writer(request);
    RP_WIRE_ENUM(&wire, &action, RP_SHOW_STATUS);
}

void rp_admin_request_add(rp_buffer *request, const char *subject, rp_bytes contents) {
    rp_wire wire = rp_wire_writer(request);
    wire_item(&wire, &(item){subject, contents});
}

static void wire_line(rp_wire *wire, bool *done, rp_bytes *text) {
    rp_wire_bool(wire, done);
    rp_wire_bytes(wire, text);
}

/// `subject` may be NULL.
static void add_line(rp_buffer *response, bool done, const char *subject, const char *outcome) {
    rp_buffer line = {0};
    rp_buffer_print(&line, "%s%s%s", subject ? subject : "", subject ? ": " : "", outcome);
    rp_wire wire = rp_wire_writer(response);
    wire_line(&wire, &done, &(rp_bytes){line.data, line.size});
    rp_buffer_free(&line);
}

bool rp_admin_response_print(rp_bytes response) {
    bool all_done = true;
    for (rp_wire wire = rp_wire_reader(response); wire.input.size;) {
        bool done = false;
        rp_bytes text = {0};
        wire_line(&wire, &done, &text);
        if (wire.status != RP_WIRE_OK) return false;
        if (done) {
            printf("%.*s\n", (int)text.size, text.data);
        } else {
            rp_say(RP_ERROR, "%.*s", (int)text.size, text.data);
        }
        all_done &= done;
    }
    return all_done;
}

static void import(rp_admin *admin, const item *items, int count, rp_buffer *response) {
    rp_import *imports = rp_allocate(count, sizeof *imports);
    for (int i = 0; i < count; i++) {
        imports[i] = (rp_import){items[i].contents, .imported = true, RP_MAX_MATCH_HOURS};
    }
    rp_archive_import(admin->archive, imports, count,
                      &(rp_rerunner){admin->library, .cancelled = &admin->stopping});
    for (int i = 0; i < count; i++) {
        rp_import *import = &imports[i];
        bool added = import->outcome == RP_IMPORT_ADDED, known = import->outcome == RP_IMPORT_KNOWN;
        if (added || known) {
            rp_error_set(&import->error, "%s as %s", added ? "imported" : "already there",
                         import->id);
        }
        add_line(response, added || known, items[i].subject, import->error.message);
    }
    free(imports);
}

static void prune(rp_admin *admin, const char *days_text, rp_buffer *response) {
    int64_t days;
    rp_pruning pruning = {0};
    rp_error outcome = {"the server is stopping"};
    if (!rp_parse_integer(days_text, 0, INT32_MAX, &days)) return;
    int64_t before = time(NULL) - days * 24 * 3600;
    for (bool working = true; working && !pruning.done && !admin->stopping;) {
        working = rp_archive_prune(admin->archive, before, &pruning, &outcome);
    }
    rp_error_set(&outcome, "%" PRId64 " %s%s%s", pruning.removed,
                 pruning.removed == 1 ? "match" : "matches",
                 pruning.done ? "" : ", and then: ", pruning.done ? "" : outcome.message);
    add_line(response, pruning.done, "pruned", outcome.message);
}

static bool ban(rp_admin *admin, const char *name, const char *length, rp_buffer *outcome,
                rp_error *error) {
    int64_t seconds = 0;
    bool owned, ends = rp_parse_integer(length, 1, INT32_MAX, &seconds);
    time_t until = ends ? time(NULL) + seconds : RP_FOREVER;
    if (!rp_archive_ban(admin->archive, name, until, &owned, error)) return false;
    char date[32] = "";
    if (ends) strftime(date, sizeof date, " until %FT%TZ", gmtime_r(&until, &(struct tm){0}));
    rp_buffer_print(outcome, "banned%s%s", date, owned ? "" : ", though no player has this name");
    return true;
}

static bool require_server(const rp_admin *admin, rp_error *error) {
    return admin->directory || rp_fail(error, "no server is running with this database");
}

static bool require_room(const rp_admin *admin, const char *code, rp_error *error) {
    json_t *room = rp_directory_room_json(admin->directory, code);
    bool found = room;
    json_decref(room);
    return found || rp_fail(error, "there is no such room");
}

static bool give_order(rp_admin *admin, rp_order_kind kind, const char *text, rp_error *error) {
    rp_order order = {kind};
    rp_copy_text(order.text, sizeof order.text, text);
    return admin->give_order(admin->context, &order, error);
}

/// The outcome counts only if it succeeds.
static bool act(rp_admin *admin, rp_admin_action action, const char *subject, const char *argument,
                rp_buffer *outcome, rp_error *error) {
    rp_archive *archive = admin->archive;
    switch (action) {
    case RP_DELETE:
        rp_buffer_print(outcome, "deleted");
        return rp_archive_delete(archive, subject, error);
    case RP_DISQUALIFY:
        rp_buffer_print(outcome, "disqualified");
        return rp_archive_disqualify(archive, subject, error);
    case RP_BAN: return ban(admin, subject, argument, outcome, error);
    case RP_UNBAN:
        rp_buffer_print(outcome, "unbanned");
        return rp_archive_unban(archive, subject, error);
    case RP_RELEASE:
        rp_buffer_print(outcome, "released");
        return rp_archive_release(archive, subject, error);
    case RP_RENAME_PLAYER:
        rp_buffer_print(outcome, "renamed to %s", argument);
        return (rp_name_is_clean(argument) || rp_fail(error, "the new name is not one")) &&
               rp_archive_rename(archive, subject, argument, error);
    case RP_CLOSE_ROOM:
        rp_buffer_print(outcome, "closed");
        return require_server(admin, error) && require_room(admin, subject, error) &&
               give_order(admin, RP_ORDER_CLOSE, subject, error);
    case RP_ANNOUNCE:
        rp_buffer_print(outcome, "sent");
        return require_server(admin, error) &&
               give_order(admin, RP_ORDER_ANNOUNCE, argument, error);
    case RP_REVOKE_TOKEN:
        rp_buffer_print(outcome, "revoked");
        return rp_archive_revoke_token(archive, subject, error);
    case RP_MAKE_TOKEN: return rp_archive_make_token(archive, subject, outcome, error);
    case RP_LIST_TOKENS: return rp_archive_list_tokens(archive, outcome, error);
    case RP_LIST_BANS: return rp_report_bans(admin, outcome, error);
    case RP_SHOW_STATUS:
        if (!require_server(admin, error)) return false;
        rp_report_status(admin, argument[0], outcome);
        return true;
    case RP_IMPORT:
    case RP_PRUNE: break;
    }
    abort();
}

static void respond(rp_admin *admin, rp_admin_action action, const item *each,
                    rp_buffer *response) {
    rp_buffer argument = {0}, outcome = {0};
    rp_buffer_append(&argument, each->contents.data, each->contents.size);
    rp_buffer_append(&argument, "", 1);
    rp_error error = {"the server is stopping"};
    bool on_name = action >= RP_BAN && action <= RP_RENAME_PLAYER;
    bool done = !admin->stopping &&
                (!on_name || rp_name_is_clean(each->subject) || rp_fail(&error, "it is no name")) &&
                act(admin, action, each->subject, (char *)argument.data, &outcome, &error);
    add_line(response, done, done && action >= RP_MAKE_TOKEN ? NULL : each->subject,
             done ? (char *)outcome.data : error.message);
    rp_buffer_free(&argument);
    rp_buffer_free(&outcome);
}

void rp_admin_execute(rp_admin *admin, rp_bytes request, rp_buffer *response) {
    rp_wire wire = rp_wire_reader(request);
    rp_admin_action action = RP_IMPORT;
    rp_buffer list = {0};
    RP_WIRE_ENUM(&wire, &action, RP_SHOW_STATUS);
    while (wire.input.size && wire.status == RP_WIRE_OK) {
        item next = {""};
        wire_item(&wire, &next);
        rp_buffer_append(&list, &next, sizeof next);
    }
    const item *items = RP_ITEMS(item, &list);
    int count = RP_LENGTH(item, &list);
    if (wire.status != RP_WIRE_OK) {
        add_line(response, false, "the request",
                 "it is cut short, or from another version of Reprise");
    } else if (action == RP_IMPORT) {
        import(admin, items, count, response);
    } else if (action == RP_PRUNE && count) {
        prune(admin, items->subject, response);
    } else {
        for (int i = 0; i < count; i++) respond(admin, action, &items[i], response);
    }
    rp_archive_remove_orphans(admin->archive, &admin->stopping);
    rp_buffer_free(&list);
}
