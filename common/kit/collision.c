#include "collision.h"

/// The columns or rows from `first` to `last`, both included.
typedef struct cell_range {
    int32_t first, last;
} cell_range;

static cell_range covered(rp_fixed start, rp_fixed length, int32_t side) {
    return (cell_range){rp_cell_at(start, side), rp_cell_at(start + length - 1, side)};
}

static inline uint8_t flags_in(const rp_terrain *terrain, cell_range columns, cell_range rows) {
    uint8_t flags = 0;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        for (int32_t column = columns.first; column <= columns.last; column++) {
            flags |= rp_terrain_cell(terrain, column, row);
        }
    }
    return flags;
}

uint8_t rp_terrain_under(const rp_terrain *terrain, rp_aabb box) {
    return flags_in(terrain, covered(box.x, box.width, terrain->tile_width),
                    covered(box.y, box.height, terrain->tile_height));
}

/// The column or row that a step of at most one tile takes a box's leading edge into.
typedef struct crossing {
    bool happens;
    cell_range entered;
    rp_fixed flush; ///< Where the box starts if it stops there.
} crossing;

static inline crossing cross(rp_fixed start, rp_fixed length, rp_fixed step, int32_t side) {
    rp_fixed edge = step > 0 ? start + length - 1 : start;
    int32_t cell = rp_cell_at(edge + step, side);
    rp_fixed low = RP_FIXED(cell * side), high = low + RP_FIXED(side);
    return (crossing){edge < low || edge >= high, {cell, cell}, step > 0 ? low - length : high};
}

static unsigned step_across(const rp_terrain *terrain, rp_aabb *box, rp_fixed step) {
    crossing next = cross(box->x, box->width, step, terrain->tile_width);
    bool stopped = next.happens && (flags_in(terrain, next.entered,
                                             covered(box->y, box->height, terrain->tile_height)) &
                                    (terrain->walls | RP_TERRAIN_SOLID));
    box->x = stopped ? next.flush : box->x + step;
    return !stopped ? 0 : step > 0 ? RP_HIT_RIGHT : RP_HIT_LEFT;
}

static unsigned step_down(const rp_terrain *terrain, rp_aabb *box, rp_fixed step) {
    crossing next = cross(box->y, box->height, step, terrain->tile_height);
    unsigned stops = terrain->walls | RP_TERRAIN_SOLID | (step > 0 ? terrain->ledges : 0);
    bool stopped =
        next.happens &&
        (flags_in(terrain, covered(box->x, box->width, terrain->tile_width), next.entered) & stops);
    box->y = stopped ? next.flush : box->y + step;
    return !stopped ? 0 : step > 0 ? RP_HIT_FLOOR : RP_HIT_CEILING;
}

unsigned rp_sweep(const rp_terrain *terrain, rp_aabb *box, rp_fixed dx, rp_fixed dy) {
    rp_fixed stride = RP_FIXED(rp_min(terrain->tile_width, terrain->tile_height));
    unsigned hits = 0;
    while (dx || dy) {
        // Steps of under a tile keep to the line of travel and skip no cell.
        rp_fixed step_x = dx, step_y = dy, longer = rp_max(rp_abs(dx), rp_abs(dy));
        if (longer > stride) {
            step_x /= longer / stride + 1;
            step_y /= longer / stride + 1;
        }
        unsigned side = step_x ? step_across(terrain, box, step_x) : 0;
        unsigned end = step_y ? step_down(terrain, box, step_y) : 0;
        dx = side ? 0 : dx - step_x;
        dy = end ? 0 : dy - step_y;
        hits |= side | end;
    }
    return hits;
}
