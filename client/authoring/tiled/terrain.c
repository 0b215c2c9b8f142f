// Gathers the collision flags of tiles, layers and objects into the level's one grid.
#include "tiled/compiler.h"

static uint8_t *terrain_cells(const rp_compiler *compiler) {
    return compiler->out->data + compiler->level.terrain.offset;
}

static bool keeps_pace(const rp_layer *layer) {
    return layer->parallax_x.multiplier == layer->parallax_x.divisor &&
           layer->parallax_y.multiplier == layer->parallax_y.divisor;
}

static void bake_layer(rp_compiler *compiler, const rp_layer *layer, const xmlNode *node) {
    const rp_level *level = &compiler->level;
    const rp_tile_traits *traits = RP_ITEMS(rp_tile_traits, &compiler->traits);
    const uint16_t *cell = RP_LEVEL_ITEMS(uint16_t, rp_compiled(compiler), layer->cells);
    const rp_fixed width = RP_FIXED(level->tile_width), height = RP_FIXED(level->tile_height);
    uint8_t of_layer = rp_tags_terrain(compiler, node, &layer->tags);
    uint8_t *terrain = terrain_cells(compiler), missed = 0;
    bool on_grid = layer->offset_x % width == 0 && layer->offset_y % height == 0;
    int64_t left = layer->column + layer->offset_x / width;
    int64_t top = layer->row + layer->offset_y / height;
    for (int64_t row = top; row < top + layer->rows; row++) {
        for (int64_t column = left; column < left + layer->columns; column++, cell++) {
            if (!*cell) continue;
            uint8_t flags = of_layer | traits[rp_layer_tile(layer, *cell)].terrain;
            bool inside = column >= 0 && column < level->columns && row >= 0 && row < level->rows;
            if (inside && on_grid) terrain[row * level->columns + column] |= flags;
            if (!on_grid) missed |= flags;
        }
    }
    if (!missed) return;
    rp_xml_warn(&compiler->xml, node,
                "nothing collides with this layer, as it is off the grid; make its offset a whole "
                "number of tiles");
}

/// The first cell whose centre is at or past `edge`.
static int64_t first_cell_from(rp_fixed edge, int32_t side, int32_t count) {
    return rp_clamp((edge + RP_FIXED(side) / 2 - 1) / RP_FIXED(side), 0, count);
}

static void bake_object(rp_compiler *compiler, const rp_object *object, const xmlNode *node) {
    const rp_level *level = &compiler->level;
    uint8_t flags = rp_tags_terrain(compiler, node, &object->tags);
    if (!flags) return;
    rp_aabb box = object->box;
    int64_t left = first_cell_from(box.x, level->tile_width, level->columns);
    int64_t right = first_cell_from(box.x + box.width, level->tile_width, level->columns);
    int64_t top = first_cell_from(box.y, level->tile_height, level->rows);
    int64_t bottom = first_cell_from(box.y + box.height, level->tile_height, level->rows);
    bool upright = (object->shape == RP_SHAPE_RECTANGLE || object->shape == RP_SHAPE_TILE) &&
                   object->rotation == 0;
    if (!upright || left >= right || top >= bottom) {
        rp_xml_warn(&compiler->xml, node,
                    "nothing collides with this object; make it an unturned rectangle over the "
                    "centre of a cell");
        return;
    }
    if (!rp_spend_cells(compiler, node, (right - left) * (bottom - top))) return;
    uint8_t *terrain = terrain_cells(compiler);
    for (int64_t row = top; row < bottom; row++) {
        for (int64_t column = left; column < right; column++) {
            terrain[row * level->columns + column] |= flags;
        }
    }
}

void rp_bake_terrain(rp_compiler *compiler) {
    rp_level *level = &compiler->level;
    level->terrain = rp_add_items(compiler, NULL, (size_t)level->columns * level->rows, 1);
    for (int z = 0; z < RP_LENGTH(rp_layer, &compiler->layers) && !compiler->xml.failed; z++) {
        const rp_layer *layer = &RP_ITEMS(rp_layer, &compiler->layers)[z];
        if (!keeps_pace(layer)) continue;
        if (layer->kind == RP_LAYER_TILES) {
            bake_layer(compiler, layer, RP_ITEMS(xmlNode *, &compiler->layer_nodes)[z]);
        }
        for (uint32_t i = layer->first_object; i < layer->first_object + layer->object_count; i++) {
            bake_object(compiler, &RP_ITEMS(rp_object, &compiler->objects)[i],
                        RP_ITEMS(xmlNode *, &compiler->object_nodes)[i]);
        }
    }
}
