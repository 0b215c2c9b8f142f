// Finds things by name, such as matches by id. Each item is a struct that begins with its name, as
// an array of char. The map holds pointers, in the order of the names, and owns nothing.
#pragma once

#include "core/memory.h"

/// Zeroed, it is empty.
typedef struct rp_map {
    rp_buffer items;
    int count;
} rp_map;

static inline void *rp_map_at(const rp_map *map, int index) {
    return RP_ITEMS(void *, &map->items)[index];
}

/// NULL if there is none.
void *rp_map_find(const rp_map *map, const char *name);

/// The item's name must be new to the map.
void rp_map_add(rp_map *map, void *item);

/// The name must be in the map. Items before it keep their index.
void rp_map_remove(rp_map *map, const char *name);

void rp_map_free(rp_map *map);
