// Moves boxes through a grid of tiles. It knows nothing of levels or characters.
#pragma once

#include <reprise/fixed.h>

#include <stdbool.h>

/// A cell of terrain is eight flags. The other six mean what the game likes.
enum {
    RP_TERRAIN_SOLID = 1,
    RP_TERRAIN_ONE_WAY = 2, ///< Stops only what comes down onto its top edge.
};

/// A view of cells that someone else owns. All that lies outside them is solid.
typedef struct rp_terrain {
    const uint8_t *cells; ///< Row by row, from the top left.
    int32_t columns, rows;
    int32_t tile_width, tile_height; ///< In pixels.
    uint8_t walls;  ///< More flags that count as solid, such as that of a shut door.
    uint8_t ledges; ///< The flags that are one-way. Clear them to drop through.
} rp_terrain;

/// An upright box, in pixels. It covers its left and top edges but not the other two, so boxes can
/// lie flush.
typedef struct rp_aabb {
    rp_fixed x, y, width, height;
} rp_aabb;

/// The sides of a box that ran into something.
enum { RP_HIT_LEFT = 1, RP_HIT_RIGHT = 2, RP_HIT_CEILING = 4, RP_HIT_FLOOR = 8 };

static inline bool rp_boxes_overlap(rp_aabb a, rp_aabb b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static inline uint8_t rp_terrain_cell(const rp_terrain *terrain, int32_t column, int32_t row) {
    bool inside = column >= 0 && column < terrain->columns && row >= 0 && row < terrain->rows;
    return inside ? terrain->cells[row * terrain->columns + column] : RP_TERRAIN_SOLID;
}

/// The column or row that a coordinate is in, given a tile's side. All before the first are -1.
static inline int32_t rp_cell_at(rp_fixed coordinate, int32_t side) {
    return coordinate < 0 ? -1 : rp_fixed_floor(coordinate) / side;
}

/// The flags of the cell that a point is in.
static inline uint8_t rp_terrain_at(const rp_terrain *terrain, rp_fixed x, rp_fixed y) {
    return rp_terrain_cell(terrain, rp_cell_at(x, terrain->tile_width),
                           rp_cell_at(y, terrain->tile_height));
}

/// The flags of all the cells that a box covers.
uint8_t rp_terrain_under(const rp_terrain *terrain, rp_aabb box);

/// Moves `box` by (dx, dy), sliding along what stops it, and returns the RP_HIT_ flags of the sides
/// that were stopped. At any speed, a box that starts clear of walls passes through none and ends
/// in none.
unsigned rp_sweep(const rp_terrain *terrain, rp_aabb *box, rp_fixed dx, rp_fixed dy);
