// Query strings, from where libmicrohttpd has split them at each & and =.
#include "fuzz.h"

#include "http/parameters.h"

/// The cursor after a page that ends at `place`.
static void print_cursor(char cursor[RP_CURSOR_SIZE], const rp_query *query, rp_sort_key place) {
    rp_cursor_print(cursor, query, &(rp_page){.count = 1, .entries = {{place}}});
}

/// The cursor that a query would be answered with must lead on from the same place.
static void require_usable_cursor(rp_parameters again, const rp_query *query) {
    const rp_sort_key place = {query->bounds[query->sort].min, 7};
    char cursor[RP_CURSOR_SIZE];
    print_cursor(cursor, query, place);
    rp_parameters_add(&again, "cursor", cursor, strlen(cursor));
    const rp_query next = rp_parameters_query(&again);
    FUZZ_REQUIRE(rp_parameters_finish(&again));
    FUZZ_REQUIRE(next.after.figure == place.figure && next.after.key == place.key);
}

bool fuzz_try(rp_bytes input) {
    char *text = rp_allocate(input.size + 1, 1);
    rp_parameters parameters = {0};
    memcpy(text, input.data, input.size);
    for (char *rest = text; rest;) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        rp_parameters_add(&parameters, name, value, value ? strlen(value) : 0);
    }
    const rp_query query = rp_parameters_query(&parameters);
    const bool valid = rp_parameters_finish(&parameters);
    FUZZ_REQUIRE(valid ? query.limit >= 1 && query.limit <= RP_MAX_PAGE_SIZE
                       : parameters.error.message[0]);
    if (valid && !query.after.key) require_usable_cursor(parameters, &query);
    free(text);
    return valid;
}

void fuzz_make_seeds(void) {
    const rp_query all = rp_query_all();
    char continued[RP_CURSOR_SIZE + 8] = "cursor=";
    print_cursor(continued + strlen(continued), &all, (rp_sort_key){1798761600, 12});
    fuzz_add_text(continued);
    fuzz_add_text("game=Heights&mode=classic&status=finished&source=online&limit=20");
    fuzz_add_text("player=Ada&q=\xc3\xa9\xef\xb7\xba&min_score=-5&sort=score&order=asc");
    fuzz_add_text("from=2027-01-01&to=2027-02-28T12:30:05+01:00&sort=ticks");
}
