#include "admin/order.h"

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

void rp_order_begin(rp_buffer *order, rp_verb verb) {
    rp_wire wire = rp_wire_writer(order);
    RP_WIRE_ENUM(&wire, &verb, RP_RELEASE);
}

void rp_order_add(rp_buffer *order, const char *subject, rp_bytes contents) {
    rp_wire wire = rp_wire_writer(order);
    wire_item(&wire, &(item){subject, contents});
}

static void wire_line(rp_wire *wire, bool *done, rp_bytes *text) {
    rp_wire_bool(wire, done);
    rp_wire_bytes(wire, text);
}

static void add_line(rp_buffer *report, bool done, const char *subject, const char *outcome) {
    rp_buffer line = {0};
    rp_buffer_print(&line, "%s: %s", subject, outcome);
    rp_wire wire = rp_wire_writer(report);
    wire_line(&wire, &done, &(rp_bytes){line.data, line.size});
    rp_buffer_free(&line);
}

bool rp_report_print(rp_bytes report) {
    bool all_done = true;
    for (rp_wire wire = rp_wire_reader(report); wire.input.size;) {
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

static void import(rp_office *office, const item *items, int count, rp_buffer *report) {
    rp_intake *intakes = rp_allocate(count, sizeof *intakes);
    for (int i = 0; i < count; i++) {
        intakes[i] = (rp_intake){items[i].contents, .imported = true, RP_MAX_MATCH_HOURS};
    }
    rp_archive_take_in(office->archive, intakes, count,
                       &(rp_rerunner){office->library, .cancelled = &office->closing});
    for (int i = 0; i < count; i++) {
        rp_intake *intake = &intakes[i];
        bool added = intake->outcome == RP_INTAKE_ADDED, known = intake->outcome == RP_INTAKE_KNOWN;
        if (added || known) {
            rp_error_set(&intake->error, "%s as %s", added ? "imported" : "already there",
                         intake->id);
        }
        add_line(report, added || known, items[i].subject, intake->error.message);
    }
    free(intakes);
}

static void prune(rp_office *office, const char *days_text, rp_buffer *report) {
    int64_t days;
    rp_pruning pruning = {0};
    rp_error outcome = {"the server is stopping"};
    if (!rp_parse_integer(days_text, 0, INT32_MAX, &days)) return;
    int64_t before = time(NULL) - days * 24 * 3600;
    for (bool working = true; working && !pruning.done && !office->closing;) {
        working = rp_archive_prune(office->archive, before, &pruning, &outcome);
    }
    rp_error_set(&outcome, "%" PRId64 " %s%s%s", pruning.removed,
                 pruning.removed == 1 ? "match" : "matches",
                 pruning.done ? "" : ", and then: ", pruning.done ? "" : outcome.message);
    add_line(report, pruning.done, "pruned", outcome.message);
}

/// What was done, or NULL with an error.
static const char *act(rp_office *office, rp_verb verb, const char *subject, rp_error *error) {
    rp_archive *archive = office->archive;
    if (verb == RP_DELETE) return rp_archive_delete(archive, subject, error) ? "deleted" : NULL;
    if (verb == RP_RELEASE) return rp_archive_release(archive, subject, error) ? "released" : NULL;
    bool owned;
    if (!rp_archive_ban(archive, subject, &owned, error)) return NULL;
    if (office->expel) office->expel(office->context, subject);
    return owned ? "banned" : "banned, though no player has this name";
}

void rp_order_carry_out(rp_office *office, rp_bytes order, rp_buffer *report) {
    rp_wire wire = rp_wire_reader(order);
    rp_verb verb = RP_IMPORT;
    rp_buffer list = {0};
    RP_WIRE_ENUM(&wire, &verb, RP_RELEASE);
    while (wire.input.size && wire.status == RP_WIRE_OK) {
        item next = {""};
        wire_item(&wire, &next);
        rp_buffer_append(&list, &next, sizeof next);
    }
    const item *items = RP_ITEMS(item, &list);
    int count = RP_LENGTH(item, &list);
    if (wire.status != RP_WIRE_OK) {
        add_line(report, false, "the order", "it is cut short, or from another version of Reprise");
    } else if (verb == RP_IMPORT) {
        import(office, items, count, report);
    } else if (verb == RP_PRUNE && count) {
        prune(office, items->subject, report);
    } else {
        for (const item *each = items; each < items + count; each++) {
            rp_error error = {"the server is stopping"};
            const char *done = office->closing ? NULL : act(office, verb, each->subject, &error);
            add_line(report, done, each->subject, done ? done : error.message);
        }
    }
    rp_archive_sweep(office->archive, &office->closing);
    rp_buffer_free(&list);
}
