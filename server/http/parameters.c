#include "http/parameters.h"

#include "core/descriptor.h"
#include "format/name.h"
#include "format/number.h"
#include "model/date.h"
#include "model/unicode.h"
#include "net/code.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_VALUE_SIZE = 200 };

__attribute__((format(printf, 3, 4))) static void
refuse(rp_parameters *parameters, const char *name, const char *format, ...) {
    if (parameters->failed) return;
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    parameters->failed = !rp_fail(&parameters->error, "the parameter %.40s %s", name, reason);
}

/// NULL if it was not given.
static const char *take(rp_parameters *parameters, const char *name) {
    for (int i = 0; i < parameters->count && !parameters->failed; i++) {
        if (strcmp(parameters->items[i].name, name) != 0) continue;
        parameters->items[i].used = true;
        return parameters->items[i].value;
    }
    return NULL;
}

void rp_parameters_add(rp_parameters *parameters, const char *name, const char *value,
                       size_t size) {
    if (!value || strspn(value, " \t\r\n") == size) return;
    if (strlen(value) != size) refuse(parameters, name, "holds a NUL");
    if (size > MAX_VALUE_SIZE) refuse(parameters, name, "is longer than %d bytes", MAX_VALUE_SIZE);
    if (take(parameters, name)) refuse(parameters, name, "is given twice");
    if (parameters->count == RP_MAX_PARAMETERS) refuse(parameters, name, "is one too many");
    if (parameters->failed) return;
    parameters->items[parameters->count].name = name;
    parameters->items[parameters->count++].value = value;
}

void rp_parameter_integer(rp_parameters *parameters, const char *name, int64_t min, int64_t max,
                          int64_t *value) {
    const char *text = take(parameters, name);
    if (text && !rp_parse_integer(text, min, max, value)) {
        refuse(parameters, name, "needs a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
               min, max, text);
    }
}

void rp_parameter_text(rp_parameters *parameters, const char *name, const char **value) {
    const char *text = take(parameters, name);
    if (text) *value = text;
}

/// Returns whether it was given.
static bool take_folded(rp_parameters *parameters, const char *name, char *(*fold)(const char *),
                        char value[RP_FOLDED_NAME_SIZE]) {
    const char *text = take(parameters, name);
    char *folded = text ? fold(text) : NULL;
    if (text && !folded) refuse(parameters, name, "is not UTF-8 text");
    if (!folded) return false;
    rp_copy_text(value, RP_FOLDED_NAME_SIZE, folded);
    free(folded);
    return true;
}

void rp_parameter_identifier(rp_parameters *parameters, const char *name,
                             char value[RP_IDENTIFIER_SIZE]) {
    char folded[RP_FOLDED_NAME_SIZE];
    if (!take_folded(parameters, name, rp_name_fold, folded)) return;
    if (rp_is_identifier(folded)) {
        rp_copy_text(value, RP_IDENTIFIER_SIZE, folded);
    } else {
        refuse(parameters, name, "needs the name of a %s, not \"%s\"", name, folded);
    }
}

int rp_parameter_choice(rp_parameters *parameters, const char *name, const char *const *choices) {
    char folded[RP_FOLDED_NAME_SIZE];
    if (!take_folded(parameters, name, rp_name_fold, folded)) return -1;
    rp_error list = {""};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(folded, choices[i]) == 0) return i;
        rp_error_set(&list, "%s%s%s", list.message,
                     !i               ? ""
                     : choices[i + 1] ? ", "
                                      : " or ",
                     choices[i]);
    }
    refuse(parameters, name, "needs %s, not \"%s\"", list.message, folded);
    return -1;
}

static void take_word(rp_parameters *parameters, const char *name, const char *const *choices,
                      char value[RP_IDENTIFIER_SIZE]) {
    int choice = rp_parameter_choice(parameters, name, choices);
    if (choice >= 0) rp_copy_text(value, RP_IDENTIFIER_SIZE, choices[choice]);
}

static void take_code(rp_parameters *parameters, const char *name, char code[RP_TYPED_CODE_SIZE]) {
    const char *text = take(parameters, name);
    if (text) rp_copy_text(code, RP_TYPED_CODE_SIZE, rp_typed_code_of(text).text);
    if (text && !code[0]) refuse(parameters, name, "needs a room's code");
}

static rp_event_key take_event(rp_parameters *parameters) {
    char event[RP_FOLDED_NAME_SIZE];
    return take_folded(parameters, "event", rp_name_fold, event) ? rp_event_key_of(event) : 0;
}

static rp_period take_date(rp_parameters *parameters, const char *name) {
    rp_period period = {INT64_MIN, INT64_MAX};
    const char *text = take(parameters, name);
    if (text && !rp_parse_date(text, &period)) {
        refuse(parameters, name,
               "needs a date with the year first, such as 2027-01-31 or 2027-01-31T12:00:00Z,"
               " not \"%s\"",
               text);
    }
    return period;
}

/// A letter for the sort and order, so that a cursor is not used with another.
static char cursor_letter(const rp_query *query) {
    return (char)('a' + query->sort * 2 + query->ascending);
}

void rp_cursor_print(char cursor[RP_CURSOR_SIZE], const rp_query *query, const rp_page *page) {
    rp_sort_key last = page->entries[page->count - 1].place;
    snprintf(cursor, RP_CURSOR_SIZE, "%c%" PRId64 "_%" PRId64 "_%" PRId64, cursor_letter(query),
             last.figure, last.key, page->pin_token);
}

void rp_board_cursor_print(char cursor[RP_CURSOR_SIZE], const rp_board_cursor *entry) {
    snprintf(cursor, RP_CURSOR_SIZE, "%" PRId64 "_%" PRId64 "_%s", entry->cost, entry->match,
             entry->player.text);
}

/// Reads the figure and the key that begin a cursor, and gives what follows; or NULL.
static const char *read_place(const char *text, int64_t *figure, int64_t *key) {
    char *rest;
    *figure = strtoll(text, &rest, 10);
    if (*rest != '_') return NULL;
    *key = strtoll(rest + 1, &rest, 10);
    return *rest == '_' && *key ? rest + 1 : NULL;
}

static void take_cursor(rp_parameters *parameters, rp_query *query) {
    const char *text = take(parameters, "cursor");
    if (!text) return;
    const char *rest = read_place(text + 1, &query->after.figure, &query->after.key);
    if (text[0] != cursor_letter(query) || !rest ||
        !rp_parse_integer(rest, 0, INT64_MAX, &query->pin_token)) {
        refuse(parameters, "cursor", "needs the `next` of a page with the same sort and order");
    }
}

void rp_parameters_board_place(rp_parameters *parameters, rp_board_query *query,
                               char name[RP_FOLDED_NAME_SIZE]) {
    const char *text = take(parameters, "cursor");
    const char *rest = text ? read_place(text, &query->from.cost, &query->from.match) : "";
    if (!rest) refuse(parameters, "cursor", "needs the `next` of a page of this leaderboard");
    if (rest) query->from.player = rp_player_id_from(rest);
    // A client that follows `next` need not drop `around`.
    if (take_folded(parameters, "around", rp_name_fold, name) && !text) query->around = name;
}

rp_query rp_parameters_query(rp_parameters *parameters) {
    static const char *const statuses[] = {"live", "finished", "abandoned", "interrupted", NULL};
    static const char *const sources[] = {"online", "upload", "import", NULL};
    static const char *const sorts[] = {"started_at", "score", "ticks", NULL};
    static const char *const orders[] = {"desc", "asc", NULL};
    rp_query query = rp_query_all();
    rp_parameter_identifier(parameters, "game", query.game);
    rp_parameter_identifier(parameters, "mode", query.mode);
    take_word(parameters, "status", statuses, query.status);
    take_word(parameters, "source", sources, query.source);
    take_folded(parameters, "player", rp_name_fold, query.player);
    const bool has_part = take_folded(parameters, "q", rp_name_search_form, query.name_part);
    query.opponents_only =
        take_folded(parameters, "opponent", rp_name_search_form, query.name_part);
    if (query.opponents_only && (has_part || !query.player[0])) {
        refuse(parameters, "opponent", "needs a `player`, and takes the place of `q`");
    }
    query.event = take_event(parameters);
    take_code(parameters, "room", query.room);
    query.bounds[RP_STARTED_AT].min = take_date(parameters, "from").first;
    query.bounds[RP_STARTED_AT].max = take_date(parameters, "to").last;
    rp_parameter_integer(parameters, "min_score", INT32_MIN, INT32_MAX,
                         &query.bounds[RP_SCORE].min);
    query.sort = (rp_figure)rp_max(RP_STARTED_AT, rp_parameter_choice(parameters, "sort", sorts));
    query.ascending = rp_parameter_choice(parameters, "order", orders) == 1;
    int64_t limit = query.limit;
    rp_parameter_integer(parameters, "limit", 1, RP_MAX_PAGE_SIZE, &limit);
    query.limit = (int)limit;
    take_cursor(parameters, &query);
    return query;
}

rp_followed rp_parameters_followed(rp_parameters *parameters) {
    rp_followed followed = {.event = take_event(parameters)};
    take_folded(parameters, "player", rp_name_fold, followed.player);
    take_code(parameters, "room", followed.room);
    const char *match = take(parameters, "match");
    if (match) rp_copy_text(followed.match, sizeof followed.match, rp_typed_code_of(match).text);
    if (match && !followed.match[0]) refuse(parameters, "match", "needs a match's id");
    return followed;
}

bool rp_parameters_finish(rp_parameters *parameters) {
    for (int i = 0; i < parameters->count; i++) {
        if (!parameters->items[i].used) refuse(parameters, parameters->items[i].name, "is unknown");
    }
    return !parameters->failed;
}
