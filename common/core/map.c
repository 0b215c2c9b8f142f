#include "core/map.h"

#include <string.h>

/// The index of the first item whose name is not before `name`.
static int place_of(const rp_map *map, const char *name) {
    int low = 0, high = map->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (strcmp(rp_map_at(map, middle), name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void *rp_map_find(const rp_map *map, const char *name) {
    int place = place_of(map, name);
    void *item = place < map->count ? rp_map_at(map, place) : NULL;
    return item && strcmp(item, name) == 0 ? item : NULL;
}

void rp_map_add(rp_map *map, void *item) {
    int place = place_of(map, item);
    rp_buffer_extend(&map->items, sizeof item);
    void **items = RP_ITEMS(void *, &map->items);
    memmove(items + place + 1, items + place, (size_t)(map->count++ - place) * sizeof item);
    items[place] = item;
}

void rp_map_remove(rp_map *map, const char *name) {
    rp_buffer_remove(&map->items, (size_t)place_of(map, name) * sizeof(void *), sizeof(void *));
    map->count--;
}

void rp_map_free(rp_map *map) {
    rp_buffer_free(&map->items);
    map->count = 0;
}
