// A level: what `reprise level` makes of a Tiled map.
//
// The asset's bytes are these structs, so a level is read in place and costs nothing to open. It is
// constant, and so no part of a game's state. Positions are in pixels, with (0, 0) at the top left.
#pragma once

#include "collision.h"

#include <reprise/scene.h>

#define RP_LEVEL_MAGIC UINT32_C(0x314c5052) // "RPL1"

enum { RP_MAX_LEVEL_IMAGES = 64 };

/// Text or an array in the level: where it starts, in bytes, and how many items it has.
typedef struct rp_span {
    uint32_t offset, count;
} rp_span;

/// The items of a span: `RP_LEVEL_ITEMS(rp_layer, level, level->layers)[z]`.
#define RP_LEVEL_ITEMS(type, level, span) \
    ((const type *)(const void *)((const char *)(level) + (span).offset))

/// A custom property. A member of a class is named `outer.inner`.
typedef struct rp_property {
    rp_span name;
    rp_span text;    ///< The value as Tiled saved it.
    rp_fixed number; ///< Also 1 for true, the id of an object, or a colour as 0xRRGGBBAA.
} rp_property;

/// What the map and each tileset, tile, layer and object can be given in Tiled.
typedef struct rp_tags {
    rp_span name;
    rp_span class_name; ///< "Type" before Tiled 1.9.
    rp_span properties; ///< Of rp_property.
} rp_tags;

typedef struct rp_tile_frame {
    uint32_t tile;
    uint32_t until; ///< Milliseconds from the start of the animation.
} rp_tile_frame;

/// Kept for a tile that has a class, properties or an animation.
typedef struct rp_tile {
    uint32_t number; ///< Tiles are numbered from 0 through all the level's tilesets.
    rp_span frames;  ///< Of rp_tile_frame.
    rp_tags tags;
} rp_tile;

typedef struct rp_level_tileset {
    rp_tags tags;
    uint32_t first_tile, tile_count;
    int32_t image; ///< An index into the level's images.
    int32_t tile_width, tile_height, margin, spacing;
    int32_t offset_x, offset_y; ///< Added where a tile is drawn.
} rp_level_tileset;

enum { RP_LAYER_TILES, RP_LAYER_IMAGE, RP_LAYER_OBJECTS };

/// A layer moves `multiplier / divisor` as fast as the camera.
typedef struct rp_parallax {
    int32_t multiplier, divisor;
} rp_parallax;

/// The groups around it are folded into its offset, parallax, tint, visibility and properties.
typedef struct rp_layer {
    rp_fixed offset_x, offset_y;
    rp_parallax parallax_x, parallax_y;
    rp_tags tags;
    rp_color tint; ///< With its opacity.
    uint8_t kind;  ///< RP_LAYER_.
    bool visible;

    bool repeat_x, repeat_y; ///< Image.
    int32_t image;

    int32_t column, row, columns, rows; ///< Tiles: the part of the map that holds any.
    rp_span cells;                      ///< Of uint16_t, as in an rp_tile_grid.
    uint32_t first_tile;                ///< The tile that a cell of 1 shows.
    /// The one tileset that it can be drawn from as a single element, or -1 if it mixes tilesets,
    /// animates, or has tiles that do not fill their cells exactly.
    int32_t tileset;

    uint32_t first_object, object_count; ///< Objects: its part of the level's list.
    uint32_t spare;
} rp_layer;

enum {
    RP_SHAPE_RECTANGLE,
    RP_SHAPE_ELLIPSE,
    RP_SHAPE_POINT,
    RP_SHAPE_POLYGON,
    RP_SHAPE_POLYLINE,
    RP_SHAPE_TILE,
    RP_SHAPE_TEXT, ///< Its words are the property "text".
};

typedef struct rp_level_point {
    rp_fixed x, y;
} rp_level_point;

/// Its tags include what it inherits from a template or a tile.
typedef struct rp_object {
    rp_aabb box;       ///< From its top left, even for a tile, and with its layer's offset added.
    rp_fixed rotation; ///< Degrees clockwise, about the top left.
    rp_tags tags;
    rp_span points; ///< Of rp_level_point, from the box's corner.
    uint32_t id;
    uint32_t tile;
    uint16_t flips; ///< RP_TILE_FLIP_.
    uint16_t z;     ///< Its layer.
    uint8_t shape;  ///< RP_SHAPE_.
    bool visible;
    bool scenery; ///< A tile with no class of the game's own, which its layer therefore draws.
    uint8_t spare;
} rp_object;

typedef struct rp_level {
    uint32_t magic, size;
    rp_fixed parallax_origin_x, parallax_origin_y;
    int32_t columns, rows, tile_width, tile_height;
    rp_tags tags;
    rp_span terrain;  ///< Of uint8_t.
    rp_span layers;   ///< Of rp_layer, back to front. A layer's index is its z.
    rp_span objects;  ///< Of rp_object.
    rp_span tilesets; ///< Of rp_level_tileset, by first tile.
    rp_span tiles;    ///< Of rp_tile, by number.
    rp_span images;   ///< Of rp_span: the names of image assets.
    rp_color background;
    bool draws_leftward, draws_upward; ///< The order in which tiles that overlap are drawn.
    uint16_t spare;
} rp_level;

/// NULL if the asset is no level, or was compiled for another version of the kit.
static inline const rp_level *rp_level_of(const rp_asset *asset) {
    const rp_level *level = (const rp_level *)(const void *)asset->bytes;
    bool sound = asset->size >= sizeof *level && level->magic == RP_LEVEL_MAGIC &&
                 level->size == asset->size;
    return sound ? level : NULL;
}

/// Never NULL: text that was not given is "".
static inline const char *rp_level_text(const rp_level *level, rp_span text) {
    return text.count ? RP_LEVEL_ITEMS(char, level, text) : "";
}

static inline const rp_layer *rp_level_layer(const rp_level *level, uint32_t z) {
    return &RP_LEVEL_ITEMS(rp_layer, level, level->layers)[z];
}

static inline const rp_object *rp_level_object(const rp_level *level, uint32_t index) {
    return &RP_LEVEL_ITEMS(rp_object, level, level->objects)[index];
}

/// What rp_sweep() moves through. A cell has the flags of each tile and rectangle on it: from the
/// class "solid" or "one_way", and from the whole-number property "terrain".
static inline rp_terrain rp_level_terrain(const rp_level *level) {
    rp_terrain terrain = {RP_LEVEL_ITEMS(uint8_t, level, level->terrain),
                          level->columns,
                          level->rows,
                          level->tile_width,
                          level->tile_height,
                          0,
                          RP_TERRAIN_ONE_WAY};
    return terrain;
}

/// The cell of a tile layer at a column and row of the map: 0 where it has no tile.
uint16_t rp_layer_cell(const rp_level *level, const rp_layer *layer, int32_t column, int32_t row);

/// The number of the tile in a cell that is not 0.
static inline uint32_t rp_layer_tile(const rp_layer *layer, uint16_t cell) {
    return layer->first_tile + (cell & RP_TILE_NUMBER_MASK) - 1;
}

/// The tileset that a tile of the level is from.
const rp_level_tileset *rp_find_tileset(const rp_level *level, uint32_t tile);

/// The order of a level's tiles, for qsort() and bsearch().
int rp_compare_tiles(const void *a, const void *b);

/// NULL for a plain tile.
const rp_tile *rp_find_tile(const rp_level *level, uint32_t tile);

/// The object with Tiled's `id`, which is how a property refers to one; or NULL.
const rp_object *rp_find_object(const rp_level *level, uint32_t id);

/// NULL if it is not set.
const rp_property *rp_find_property(const rp_level *level, const rp_tags *tags, const char *name);

/// A property as a whole number, or `otherwise` if it is not set.
int32_t rp_property_integer(const rp_level *level, const rp_tags *tags, const char *name,
                            int32_t otherwise);
