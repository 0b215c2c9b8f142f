#include "tiled/compiler.h"

#include <string.h>

static void read_settings(rp_compiler *compiler, const xmlNode *map) {
    const double far = RP_TILED_MAX_PIXELS;
    rp_xml *xml = &compiler->xml;
    rp_level *level = &compiler->level;
    const char *orientation = rp_xml_text(map, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0) {
        rp_xml_fail(xml, map,
                    "%.40s maps are not supported; in Tiled's Map Properties, set Orientation to "
                    "Orthogonal",
                    orientation);
    }
    compiler->infinite = rp_xml_integer(xml, map, "infinite", 0, 1, 0);
    level->columns = (int32_t)rp_xml_integer(xml, map, "width", 1, RP_TILED_MAX_SIDE, 0);
    level->rows = (int32_t)rp_xml_integer(xml, map, "height", 1, RP_TILED_MAX_SIDE, 0);
    level->tile_width = (int32_t)rp_xml_integer(xml, map, "tilewidth", 1, RP_TILED_MAX_SIDE, 0);
    level->tile_height = (int32_t)rp_xml_integer(xml, map, "tileheight", 1, RP_TILED_MAX_SIDE, 0);
    level->parallax_origin_x =
        rp_fixed_of(rp_xml_number(xml, map, "parallaxoriginx", -far, far, 0));
    level->parallax_origin_y =
        rp_fixed_of(rp_xml_number(xml, map, "parallaxoriginy", -far, far, 0));
    level->background = rp_xml_color(xml, map, "backgroundcolor", 0);
    int order = rp_xml_choice(xml, map, "renderorder", "right-down, right-up, left-down, left-up");
    level->draws_upward = order & 1;
    level->draws_leftward = order & 2;
    level->tags = rp_read_tags(compiler, map, (rp_tags){0});
}

/// Gives an infinite map the bounds of its tiles, and moves all so that those start at (0, 0).
static void crop(rp_compiler *compiler) {
    rp_level *level = &compiler->level;
    rp_layer *layers = RP_ITEMS(rp_layer, &compiler->layers);
    int layer_count = RP_LENGTH(rp_layer, &compiler->layers);
    int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (int z = 0; z < layer_count; z++) {
        if (!layers[z].cells.count) continue;
        left = rp_min(left, layers[z].column);
        top = rp_min(top, layers[z].row);
        right = rp_max(right, layers[z].column + layers[z].columns);
        bottom = rp_max(bottom, layers[z].row + layers[z].rows);
    }
    if (left > right) return;
    level->columns = (int32_t)(right - left);
    level->rows = (int32_t)(bottom - top);
    rp_fixed x = RP_FIXED(left * level->tile_width), y = RP_FIXED(top * level->tile_height);
    level->parallax_origin_x -= x;
    level->parallax_origin_y -= y;
    for (int z = 0; z < layer_count; z++) {
        if (layers[z].cells.count) {
            layers[z].column -= (int32_t)left;
            layers[z].row -= (int32_t)top;
        } else if (layers[z].kind == RP_LAYER_IMAGE) {
            layers[z].offset_x -= x;
            layers[z].offset_y -= y;
        }
    }
    for (int i = 0; i < RP_LENGTH(rp_object, &compiler->objects); i++) {
        RP_ITEMS(rp_object, &compiler->objects)[i].box.x -= x;
        RP_ITEMS(rp_object, &compiler->objects)[i].box.y -= y;
    }
}

static void check_size(rp_compiler *compiler, const xmlNode *map) {
    const rp_level *level = &compiler->level;
    int64_t columns = level->columns, rows = level->rows;
    if (columns * rows <= RP_TILED_MAX_CELLS &&
        rp_max(columns * level->tile_width, rows * level->tile_height) <= RP_TILED_MAX_PIXELS) {
        return;
    }
    rp_xml_fail(&compiler->xml, map,
                "the map is %d by %d tiles, which is over %d cells in all or %d pixels a side; "
                "erase stray tiles, or split it into several levels",
                level->columns, level->rows, RP_TILED_MAX_CELLS, RP_TILED_MAX_PIXELS);
}

#define ADD_TABLE(type, compiler, table) \
    rp_add_items(compiler, (table)->data, RP_LENGTH(type, table), sizeof(type))

static void add_tables(rp_compiler *compiler) {
    rp_level *level = &compiler->level;
    const rp_buffer *images = &compiler->xml.map->images;
    rp_span names[RP_MAX_LEVEL_IMAGES];
    for (int i = 0; i < RP_LENGTH(rp_tiled_image, images); i++) {
        names[i] = rp_add_text(compiler, RP_ITEMS(rp_tiled_image, images)[i].name);
    }
    level->images = rp_add_items(compiler, names, RP_LENGTH(rp_tiled_image, images), sizeof *names);
    level->layers = ADD_TABLE(rp_layer, compiler, &compiler->layers);
    level->objects = ADD_TABLE(rp_object, compiler, &compiler->objects);
    level->tilesets = ADD_TABLE(rp_level_tileset, compiler, &compiler->tilesets);
    level->tiles = ADD_TABLE(rp_tile, compiler, &compiler->tiles);
    level->size = (uint32_t)compiler->out->size;
    memcpy(compiler->out->data, level, sizeof *level);
}

static void compile(rp_compiler *compiler, const xmlNode *map) {
    rp_xml *xml = &compiler->xml;
    rp_add_items(compiler, NULL, 1, sizeof(rp_level));
    read_settings(compiler, map);
    if (!compiler->infinite) check_size(compiler, map);
    RP_XML_EACH(node, map, "tileset") {
        rp_tileset_use use = rp_use_tileset(compiler, node);
        if (RP_LENGTH(rp_tileset_use, &compiler->uses) == RP_TILED_MAX_TILESETS) {
            rp_xml_fail(xml, node, "the map has over %d tilesets; merge some",
                        RP_TILED_MAX_TILESETS);
        }
        if (xml->failed) return;
        rp_buffer_append(&compiler->uses, &use, sizeof use);
    }
    rp_read_layers(compiler, map);
    if (compiler->infinite) crop(compiler);
    check_size(compiler, map);
    rp_bake_terrain(compiler);
    if (xml->failed) return;
    add_tables(compiler);
    rp_xml_warn_unread(xml);
}

bool rp_tiled_compile(rp_tiled *map, const char *path, rp_error *error) {
    *map = (rp_tiled){0};
    rp_compiler compiler = {.xml = {.map = map, .error = error},
                            .level.magic = RP_LEVEL_MAGIC,
                            .out = &map->level,
                            .texts = xmlHashCreate(0)};
    const xmlNode *root = rp_xml_open(&compiler.xml, NULL, path, "map");
    if (root) compile(&compiler, root);
    rp_buffer *buffers[] = {
        &compiler.layers,          &compiler.objects,     &compiler.tilesets,
        &compiler.tiles,           &compiler.layer_nodes, &compiler.object_nodes,
        &compiler.tileset_sources, &compiler.uses,        &compiler.traits};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) rp_buffer_free(buffers[i]);
    xmlHashFree(compiler.texts, NULL);
    rp_xml_close(&compiler.xml);
    return !compiler.xml.failed;
}

void rp_tiled_free(rp_tiled *map) {
    for (int i = 0; i < RP_LENGTH(rp_tiled_image, &map->images); i++) {
        rp_buffer_free(&RP_ITEMS(rp_tiled_image, &map->images)[i].png);
    }
    rp_buffer_free(&map->level);
    rp_buffer_free(&map->images);
    rp_buffer_free(&map->sources);
    rp_buffer_free(&map->warnings);
}
