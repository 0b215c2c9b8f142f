// Finds things by name, such as matches by id. Each item is a struct that begins with its name, as
// an array of char. The table holds pointers, in the order of the names, and owns nothing.
#pragma once

#include "core/memory.h"

/// Zeroed, it is empty.
typedef struct rp_table {
    rp_buffer items;
    int count;
} rp_table;

static inline void *rp_table_at(const rp_table *table, int index) {
    return RP_ITEMS(void *, &table->items)[index];
}

/// NULL if there is none.
void *rp_table_find(const rp_table *table, const char *name);

/// The item's name must be new to the table.
void rp_table_add(rp_table *table, void *item);

/// The name must be in the table. Items before it keep their index.
void rp_table_remove(rp_table *table, const char *name);

void rp_table_free(rp_table *table);
