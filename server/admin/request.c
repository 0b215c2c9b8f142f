#include "admin/admin.h"

#include "archive/change.h"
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
    RP_WIRE_ENUM(&wire, &action, RP_RELEASE);
}

void rp_admin_request_add(rp_buffer *request, const char *subject, rp_bytes contents) {
    rp_wire wire = rp_wire_writer(request);
    wire_item(&wire, &(item){subject, contents});
}

static void wire_line(rp_wire *wire, bool *done, rp_bytes *text) {
    rp_wire_bool(wire, done);
    rp_wire_bytes(wire, text);
}

static void add_line(rp_buffer *response, bool done, const char *subject, const char *outcome) {
    rp_buffer line = {0};
    rp_buffer_print(&line, "%s: %s", subject, outcome);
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

/// What was done, or NULL with an error.
static const char *act(rp_admin *admin, rp_admin_action action, const char *subject,
                       rp_error *error) {
    rp_archive *archive = admin->archive;
    if (action == RP_DELETE) return rp_archive_delete(archive, subject, error) ? "deleted" : NULL;
    if (action == RP_RELEASE)
        return rp_archive_release(archive, subject, error) ? "released" : NULL;
    bool owned;
    if (!rp_archive_ban(archive, subject, &owned, error)) return NULL;
    if (admin->on_ban) admin->on_ban(admin->context, subject);
    return owned ? "banned" : "banned, though no player has this name";
}

void rp_admin_execute(rp_admin *admin, rp_bytes request, rp_buffer *response) {
    rp_wire wire = rp_wire_reader(request);
    rp_admin_action action = RP_IMPORT;
    rp_buffer list = {0};
    RP_WIRE_ENUM(&wire, &action, RP_RELEASE);
    while (wire.input.size && wire.status == RP_WIRE_OK) {
        item next = {""};
        wire_item(&wire, &next);
        rp_buffer_append(&list, &next, sizeof next);
    }
    const item *items = RP_ITEMS(item, &list);
    int count = RP_LENGTH(item, &list);
    if (wire.status != RP_WIRE_OK) {
        add_line(response, false, "the order",
                 "it is cut short, or from another version of Reprise");
    } else if (action == RP_IMPORT) {
        import(admin, items, count, response);
    } else if (action == RP_PRUNE && count) {
        prune(admin, items->subject, response);
    } else {
        for (const item *each = items; each < items + count; each++) {
            rp_error error = {"the server is stopping"};
            const char *done = admin->stopping ? NULL : act(admin, action, each->subject, &error);
            add_line(response, done, each->subject, done ? done : error.message);
        }
    }
    rp_archive_remove_orphans(admin->archive, &admin->stopping);
    rp_buffer_free(&list);
}
