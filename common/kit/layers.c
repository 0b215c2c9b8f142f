#include "layers.h"

#include <math.h>
#include <string.h>

#define DEGREE 0.017453293F

rp_scenery rp_scenery_of(const rp_level *level, const rp_asset *const *assets) {
    rp_scenery scenery = {.level = level};
    for (uint32_t i = 0; i < level->images.count; i++) {
        const char *name = rp_level_text(level, RP_LEVEL_ITEMS(rp_span, level, level->images)[i]);
        const rp_asset *const *asset = assets;
        while (*asset && strcmp((*asset)->name, name) != 0) asset++;
        scenery.images[i] = *asset;
    }
    return scenery;
}

static rp_tileset sliced(const rp_scenery *scenery, const rp_level_tileset *tileset) {
    return (rp_tileset){scenery->images[tileset->image], tileset->tile_width, tileset->tile_height,
                        tileset->margin, tileset->spacing};
}

static uint32_t current_frame(const rp_scenery *scenery, uint32_t number) {
    const rp_tile *tile = rp_find_tile(scenery->level, number);
    if (!tile || !tile->frames.count) return number;
    const rp_tile_frame *frame = RP_LEVEL_ITEMS(rp_tile_frame, scenery->level, tile->frames);
    uint32_t moment = scenery->milliseconds % frame[tile->frames.count - 1].until;
    while (moment >= frame->until) frame++;
    return frame->tile;
}

/// Draws a tile at its own size, with its bottom left at (x, y).
static void draw_tile(rp_scene *scene, const rp_scenery *scenery, uint32_t number, unsigned flips,
                      float x, float y) {
    const rp_level_tileset *tileset = rp_find_tileset(scenery->level, number);
    rp_tileset sheet = sliced(scenery, tileset);
    if (!sheet.image) return;
    bool turned = flips & RP_TILE_FLIP_DIAGONAL;
    float width = sheet.tile_width, height = sheet.tile_height;
    float shift = turned ? (height - width) / 2 : 0; // Keeps a turned tile in the same corner.
    rp_element *sprite =
        rp_draw_sprite(scene, &sheet, (int)(current_frame(scenery, number) - tileset->first_tile),
                       x + tileset->offset_x + shift, y + tileset->offset_y - height + shift);
    float across = flips & RP_TILE_FLIP_X ? -1 : 1, down = flips & RP_TILE_FLIP_Y ? -1 : 1;
    sprite->scale = turned ? (rp_vec2){down, -across} : (rp_vec2){across, down};
    sprite->rotation = turned ? 90 * DEGREE : 0;
}

void rp_draw_tile_object(rp_scene *scene, const rp_scenery *scenery, const rp_object *object) {
    const rp_level_tileset *tileset = rp_find_tileset(scenery->level, object->tile);
    rp_element *group =
        rp_begin_group(scene, rp_fixed_to_float(object->box.x), rp_fixed_to_float(object->box.y));
    group->scale = (rp_vec2){rp_fixed_to_float(object->box.width) / tileset->tile_width,
                             rp_fixed_to_float(object->box.height) / tileset->tile_height};
    group->rotation = rp_fixed_to_float(object->rotation) * DEGREE;
    draw_tile(scene, scenery, object->tile, object->flips, 0, tileset->tile_height);
    rp_end_group(scene);
}

/// The furthest that a tile can stick out of its cell.
static float overhang(const rp_level *level) {
    int64_t furthest = 0;
    for (uint32_t i = 0; i < level->tilesets.count; i++) {
        const rp_level_tileset *set = &RP_LEVEL_ITEMS(rp_level_tileset, level, level->tilesets)[i];
        int64_t excess = rp_max(set->tile_width, set->tile_height) -
                         rp_min(level->tile_width, level->tile_height);
        furthest = rp_max(furthest,
                          rp_max(excess, 0) + rp_max(rp_abs(set->offset_x), rp_abs(set->offset_y)));
    }
    return (float)furthest;
}

static int32_t nearest_cell(float coordinate, int32_t side, int32_t first, int32_t count) {
    return (int32_t)rp_clamp((int64_t)floorf(coordinate / side), first, first + count - 1);
}

static void draw_each_tile(const rp_sight *sight, const rp_scenery *scenery,
                           const rp_layer *layer) {
    const rp_level *level = scenery->level;
    rp_rect seen = sight->visible;
    int32_t width = level->tile_width, height = level->tile_height;
    float reach = overhang(level);
    int32_t left = nearest_cell(seen.x - reach, width, layer->column, layer->columns);
    int32_t right = nearest_cell(seen.x + seen.width + reach, width, layer->column, layer->columns);
    int32_t top = nearest_cell(seen.y - reach, height, layer->row, layer->rows);
    int32_t bottom = nearest_cell(seen.y + seen.height + reach, height, layer->row, layer->rows);
    for (int32_t down = 0; down <= bottom - top; down++) {
        int32_t row = level->draws_upward ? bottom - down : top + down;
        for (int32_t across = 0; across <= right - left; across++) {
            int32_t column = level->draws_leftward ? right - across : left + across;
            uint16_t cell = rp_layer_cell(level, layer, column, row);
            if (!cell) continue;
            draw_tile(sight->scene, scenery, rp_layer_tile(layer, cell), cell, column * width,
                      (row + 1) * height);
        }
    }
}

static void draw_tiles(const rp_sight *sight, const rp_scenery *scenery, const rp_layer *layer) {
    const rp_level *level = scenery->level;
    if (!layer->cells.count) return;
    if (layer->tileset < 0) {
        draw_each_tile(sight, scenery, layer);
        return;
    }
    rp_tileset tiles =
        sliced(scenery, &RP_LEVEL_ITEMS(rp_level_tileset, level, level->tilesets)[layer->tileset]);
    if (!tiles.image) return;
    rp_tile_grid grid = {RP_LEVEL_ITEMS(uint16_t, level, layer->cells), layer->columns,
                         layer->rows};
    rp_rect part = sight->visible;
    part.x -= layer->column * level->tile_width;
    part.y -= layer->row * level->tile_height;
    rp_draw_tile_map(sight->scene, &tiles, grid, part, sight->visible.x, sight->visible.y);
}

static void draw_image(const rp_sight *sight, const rp_scenery *scenery, const rp_layer *layer) {
    const rp_asset *image = layer->image < 0 ? NULL : scenery->images[layer->image];
    if (!image) return;
    rp_rect seen = sight->visible;
    int32_t width = (int32_t)image->width, height = (int32_t)image->height;
    int32_t left = layer->repeat_x ? (int32_t)floorf(seen.x / width) : 0;
    int32_t right = layer->repeat_x ? (int32_t)floorf((seen.x + seen.width) / width) : 0;
    int32_t top = layer->repeat_y ? (int32_t)floorf(seen.y / height) : 0;
    int32_t bottom = layer->repeat_y ? (int32_t)floorf((seen.y + seen.height) / height) : 0;
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            rp_draw_image(sight->scene, image, column * width, row * height);
        }
    }
}

static void draw_objects(const rp_sight *sight, const rp_scenery *scenery, const rp_layer *layer) {
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const rp_object *object = rp_level_object(scenery->level, layer->first_object + i);
        if (!object->scenery || !object->visible) continue;
        rp_vec2 corner = {rp_fixed_to_float(object->box.x), rp_fixed_to_float(object->box.y)};
        float reach = 2 * rp_fixed_to_float(object->box.width + object->box.height);
        if (rp_in_sight(sight, corner, reach)) rp_draw_tile_object(sight->scene, scenery, object);
    }
}

/// As in Tiled, a layer is in its own place when the sight is centred on the parallax origin.
static float lag(rp_parallax parallax, float centre, rp_fixed origin, float zoom) {
    float distance = (centre - rp_fixed_to_float(origin)) *
                     (float)(parallax.divisor - parallax.multiplier) / (float)parallax.divisor;
    return floorf(distance * zoom) / zoom;
}

void rp_draw_layer(const rp_sight *sight, const rp_scenery *scenery, uint32_t z) {
    const rp_level *level = scenery->level;
    const rp_layer *layer = rp_level_layer(level, z);
    if (!layer->visible) return;
    rp_rect seen = sight->visible;
    float x = rp_fixed_to_float(layer->offset_x) + lag(layer->parallax_x, seen.x + seen.width / 2,
                                                       level->parallax_origin_x, sight->zoom);
    float y = rp_fixed_to_float(layer->offset_y) + lag(layer->parallax_y, seen.y + seen.height / 2,
                                                       level->parallax_origin_y, sight->zoom);
    rp_sight shifted = *sight;
    shifted.visible.x -= x;
    shifted.visible.y -= y;
    rp_begin_group(sight->scene, x, y)->color = layer->tint;
    if (layer->kind == RP_LAYER_TILES) draw_tiles(&shifted, scenery, layer);
    if (layer->kind == RP_LAYER_IMAGE) draw_image(&shifted, scenery, layer);
    if (layer->kind == RP_LAYER_OBJECTS) draw_objects(&shifted, scenery, layer);
    rp_end_group(sight->scene);
}
