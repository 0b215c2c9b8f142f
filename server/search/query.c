#include "search/query.h"

#include <string.h>

enum { DEFAULT_PAGE_SIZE = 50 };

rp_query rp_query_all(void) {
    rp_query query = {.limit = DEFAULT_PAGE_SIZE};
    for (int i = 0; i < RP_FIGURE_COUNT; i++) query.bounds[i] = (rp_bounds){INT64_MIN, INT64_MAX};
    return query;
}

bool rp_query_precedes(const rp_query *query, rp_sort_key first, rp_sort_key second) {
    rp_sort_key low = query->ascending ? first : second, high = query->ascending ? second : first;
    return low.figure < high.figure || (low.figure == high.figure && low.key < high.key);
}

bool rp_query_takes_figures(const rp_query *query, const int64_t figures[RP_FIGURE_COUNT]) {
    for (int i = 0; i < RP_FIGURE_COUNT; i++) {
        if (figures[i] < query->bounds[i].min || figures[i] > query->bounds[i].max) return false;
    }
    return true;
}

bool rp_query_takes_kind(const rp_query *query, const char *kind) {
    const char *const wanted[] = {query->game, query->mode, query->status, query->source};
    for (int i = 0; i < RP_COUNT(wanted); i++) {
        size_t length = strcspn(kind, "/");
        if (wanted[i][0] && (strncmp(wanted[i], kind, length) != 0 || wanted[i][length])) {
            return false;
        }
        kind += length + (kind[length] == '/');
    }
    return true;
}

bool rp_query_takes_names(const rp_query *query, const rp_search_fields *fields) {
    if (query->player[0]) {
        char line[sizeof query->player + 2];
        snprintf(line, sizeof line, "\n%s\n", query->player);
        if (!strstr((char *)fields->names.data, line)) return false;
    }
    return strstr((char *)fields->loose_names.data, query->name_part);
}

bool rp_page_is_past(const rp_page *page, const rp_query *query, rp_sort_key place) {
    return page->count > query->limit &&
           !rp_query_precedes(query, place, page->entries[query->limit].place);
}

void rp_page_offer(rp_page *page, const rp_query *query, rp_sort_key place, void *live) {
    if (rp_page_is_past(page, query, place) ||
        (query->after.key && !rp_query_precedes(query, query->after, place))) {
        return;
    }
    for (int i = 0; i < page->count; i++) {
        if (page->entries[i].place.key == place.key) return;
    }
    if (page->count <= query->limit) page->count++;
    int index = page->count - 1;
    for (; index > 0 && rp_query_precedes(query, place, page->entries[index - 1].place); index--) {
        page->entries[index] = page->entries[index - 1];
    }
    page->entries[index] = (rp_page_entry){place, live};
}
