// What the parts of the compiler share.
#pragma once

#include "kit/level.h"
#include "tiled/xml.h"

#include <libxml/hash.h>
#include <math.h>

enum {
    RP_TILED_MAX_SIDE = 16384,        ///< Of a map in tiles, and of a tile or an image in pixels.
    RP_TILED_MAX_CELLS = 1 << 24,     ///< Of a map.
    RP_TILED_MAX_PIXELS = 1 << 24,    ///< Any position or size, either way.
    RP_TILED_MAX_CELL_WORK = 1 << 27, ///< The cells of all layers and rectangles of terrain.
    RP_TILED_MAX_TILESETS = 256,
    RP_TILED_MAX_LEVEL_SIZE = 1 << 28,
};

/// What is needed of a tileset only while compiling. It has the index of its rp_level_tileset.
typedef struct rp_tileset_source {
    const xmlNode *node;
    double anchor_x, anchor_y; ///< The point of a tile object that Tiled places, from 0 to 1.
} rp_tileset_source;

/// Tiled numbers tiles from `first_gid`, which differs between a map and each template.
typedef struct rp_tileset_use {
    uint32_t first_gid;
    int tileset;
} rp_tileset_use;

typedef struct rp_tile_traits {
    uint8_t terrain;
    bool animated;
} rp_tile_traits;

typedef struct rp_compiler {
    rp_xml xml;
    rp_level level; ///< Goes to the start of `out` when all is known.
    rp_buffer *out; ///< Text and arrays are added as they are read, and the tables last.
    bool infinite;
    int64_t cell_work;
    xmlHashTable *texts;                        ///< The offset of each text in `out`.
    rp_buffer layers, objects, tilesets, tiles; ///< The level's tables.
    rp_buffer layer_nodes, object_nodes;        ///< Of xmlNode *, for messages.
    rp_buffer tileset_sources;
    rp_buffer uses;   ///< Of rp_tileset_use: the map's.
    rp_buffer traits; ///< Of rp_tile_traits, by tile.
} rp_compiler;

/// What a layer takes from the groups around it.
typedef struct rp_layer_context {
    double offset_x, offset_y, parallax_x, parallax_y;
    rp_color tint;
    bool visible;
    rp_tags tags;
} rp_layer_context;

static inline rp_fixed rp_fixed_of(double number) {
    return llround(number * RP_FIXED_ONE);
}

/// The level so far, for reading text and properties. Adding to it moves it.
static inline const rp_level *rp_compiled(const rp_compiler *compiler) {
    return RP_ITEMS(rp_level, compiler->out);
}

/// Tiled's flips are the top three bits of a gid.
static inline uint16_t rp_gid_flips(uint32_t gid) {
    return (gid >> 16) & ~(unsigned)RP_TILE_NUMBER_MASK;
}

/// The bit below the flips has a meaning only on hexagonal maps.
static inline uint32_t rp_gid_number(uint32_t gid) {
    return gid & 0x0fffffff;
}

// tags.c

/// Adds an array to the level: a copy of `items`, or zeros if that is NULL.
rp_span rp_add_items(rp_compiler *compiler, const void *items, size_t count, size_t item_size);
rp_span rp_add_text(rp_compiler *compiler, const char *text);
/// The name, class and properties of `node`, over those of `inherited`.
rp_tags rp_read_tags(rp_compiler *compiler, const xmlNode *node, rp_tags inherited);
/// The flags that a class alone gives.
uint8_t rp_class_terrain(const rp_compiler *compiler, const rp_tags *tags);
uint8_t rp_tags_terrain(rp_compiler *compiler, const xmlNode *node, const rp_tags *tags);

// images.c

/// The index of an `<image>` among the level's, or -1 on failure.
int rp_read_image(rp_compiler *compiler, const xmlNode *node);

// tilesets.c

/// Reads a `<tileset>` of a map or a template, unless its file has been read already.
rp_tileset_use rp_use_tileset(rp_compiler *compiler, const xmlNode *node);
/// The index of the tileset that has `gid`, which is not 0, and its `tile`; or -1.
int rp_resolve_gid(const rp_compiler *compiler, const rp_tileset_use *uses, int use_count,
                   uint32_t gid, uint32_t *tile);

// cells.c

/// Counts cells against the limit. False if there is a failure.
bool rp_spend_cells(rp_compiler *compiler, const xmlNode *node, int64_t count);
void rp_read_cells(rp_compiler *compiler, const xmlNode *node, rp_layer *layer);

// objects.c

void rp_read_objects(rp_compiler *compiler, const xmlNode *node, const rp_layer_context *context,
                     rp_layer *layer);

// layers.c

/// Reads all the layers of a `<map>`.
void rp_read_layers(rp_compiler *compiler, const xmlNode *map);

// terrain.c

void rp_bake_terrain(rp_compiler *compiler);
