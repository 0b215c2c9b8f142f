#include "feed/table.h"

#include <string.h>

/// The index of the first item whose name is not before `name`.
static int place_of(const rp_table *table, const char *name) {
    int low = 0, high = table->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (strcmp(rp_table_at(table, middle), name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void *rp_table_find(const rp_table *table, const char *name) {
    int place = place_of(table, name);
    void *item = place < table->count ? rp_table_at(table, place) : NULL;
    return item && strcmp(item, name) == 0 ? item : NULL;
}

void rp_table_add(rp_table *table, void *item) {
    int place = place_of(table, item);
    rp_buffer_extend(&table->items, sizeof item);
    void **items = RP_ITEMS(void *, &table->items);
    memmove(items + place + 1, items + place, (size_t)(table->count++ - place) * sizeof item);
    items[place] = item;
}

void rp_table_remove(rp_table *table, const char *name) {
    rp_buffer_remove(&table->items, (size_t)place_of(table, name) * sizeof(void *), sizeof(void *));
    table->count--;
}

void rp_table_free(rp_table *table) {
    rp_buffer_free(&table->items);
    table->count = 0;
}
