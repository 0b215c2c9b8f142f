#include "level.h"

#include <stdlib.h>
#include <string.h>

// A level is compiled on one machine and read on others, WebAssembly among them.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "levels are little-endian");
_Static_assert(sizeof(rp_level) == 120 && sizeof(rp_layer) == 112 && sizeof(rp_object) == 88,
               "a level's structs have no padding");

uint16_t rp_layer_cell(const rp_level *level, const rp_layer *layer, int32_t column, int32_t row) {
    int32_t x = column - layer->column, y = row - layer->row;
    if (x < 0 || x >= layer->columns || y < 0 || y >= layer->rows) return 0;
    return RP_LEVEL_ITEMS(uint16_t, level, layer->cells)[y * layer->columns + x];
}

const rp_level_tileset *rp_find_tileset(const rp_level *level, uint32_t tile) {
    const rp_level_tileset *tileset = RP_LEVEL_ITEMS(rp_level_tileset, level, level->tilesets);
    while (tile >= tileset->first_tile + tileset->tile_count) tileset++;
    return tileset;
}

int rp_compare_tiles(const void *a, const void *b) {
    return rp_sign((int64_t)((const rp_tile *)a)->number - ((const rp_tile *)b)->number);
}

const rp_tile *rp_find_tile(const rp_level *level, uint32_t tile) {
    const rp_tile key = {.number = tile};
    return bsearch(&key, RP_LEVEL_ITEMS(rp_tile, level, level->tiles), level->tiles.count,
                   sizeof key, rp_compare_tiles);
}

const rp_object *rp_find_object(const rp_level *level, uint32_t id) {
    for (uint32_t i = 0; id && i < level->objects.count; i++) {
        if (rp_level_object(level, i)->id == id) return rp_level_object(level, i);
    }
    return NULL;
}

const rp_property *rp_find_property(const rp_level *level, const rp_tags *tags, const char *name) {
    const rp_property *properties = RP_LEVEL_ITEMS(rp_property, level, tags->properties);
    // From the end, where a thing's own properties follow those that it inherits.
    for (uint32_t i = tags->properties.count; i-- > 0;) {
        if (strcmp(rp_level_text(level, properties[i].name), name) == 0) return &properties[i];
    }
    return NULL;
}

int32_t rp_property_integer(const rp_level *level, const rp_tags *tags, const char *name,
                            int32_t otherwise) {
    const rp_property *property = rp_find_property(level, tags, name);
    return property ? rp_fixed_floor(property->number) : otherwise;
}
