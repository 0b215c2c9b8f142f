#include "tiled/compiler.h"

#include <string.h>

enum { MAX_TILES = 1 << 22, MAX_FRAME_MILLISECONDS = 1 << 30 };

static const rp_tags no_tags;

static rp_span read_frames(rp_compiler *compiler, const xmlNode *animation,
                           const rp_level_tileset *tileset) {
    rp_xml *xml = &compiler->xml;
    rp_buffer frames = {0};
    uint32_t until = 0;
    RP_XML_EACH(node, animation, "frame") {
        int64_t id = rp_xml_integer(xml, node, "tileid", 0, tileset->tile_count - 1, -1);
        until += rp_xml_integer(xml, node, "duration", 0, MAX_FRAME_MILLISECONDS - until, -1);
        rp_tile_frame frame = {tileset->first_tile + (uint32_t)id, until};
        rp_buffer_append(&frames, &frame, sizeof frame);
    }
    if (frames.size && !until) {
        rp_xml_fail(xml, animation, "this animation takes no time; give its frames a duration");
    }
    rp_span span = rp_add_items(compiler, frames.data, RP_LENGTH(rp_tile_frame, &frames),
                                sizeof(rp_tile_frame));
    rp_buffer_free(&frames);
    return span;
}

static void read_tiles(rp_compiler *compiler, const xmlNode *parent,
                       const rp_level_tileset *tileset) {
    size_t size = tileset->tile_count * sizeof(rp_tile_traits);
    rp_tile_traits *traits = memset(rp_buffer_extend(&compiler->traits, size), 0, size);
    RP_XML_EACH(node, parent, "tile") {
        int64_t id = rp_xml_integer(&compiler->xml, node, "id", 0, INT32_MAX, -1);
        rp_tile tile = {.number = tileset->first_tile + (uint32_t)id};
        tile.tags = rp_read_tags(compiler, node, no_tags);
        tile.frames = read_frames(compiler, rp_xml_child(node, "animation"), tileset);
        if (!tile.frames.count && !tile.tags.class_name.count && !tile.tags.properties.count) {
            continue;
        }
        if (id >= tileset->tile_count) {
            rp_xml_warn(&compiler->xml, node,
                        "the level leaves out tile %d, which is past the image's end; remove it",
                        (int)id);
            continue;
        }
        traits[id] =
            (rp_tile_traits){rp_tags_terrain(compiler, node, &tile.tags), tile.frames.count > 0};
        rp_buffer_append(&compiler->tiles, &tile, sizeof tile);
    }
    if (compiler->tiles.size) {
        qsort(compiler->tiles.data, RP_LENGTH(rp_tile, &compiler->tiles), sizeof(rp_tile),
              rp_compare_tiles);
    }
}

/// Counts the tiles in the image, as Tiled does.
static void slice(rp_compiler *compiler, const xmlNode *node, rp_level_tileset *tileset) {
    rp_xml *xml = &compiler->xml;
    const rp_tiled_image *image = &RP_ITEMS(rp_tiled_image, &xml->map->images)[tileset->image];
    int edge = tileset->spacing - tileset->margin;
    int64_t columns = rp_max(0, (image->width + edge) / (tileset->tile_width + tileset->spacing));
    int64_t rows = rp_max(0, (image->height + edge) / (tileset->tile_height + tileset->spacing));
    int64_t saved_columns = rp_xml_integer(xml, node, "columns", 0, INT32_MAX, 0);
    tileset->first_tile = RP_LENGTH(rp_tile_traits, &compiler->traits);
    tileset->tile_count = (uint32_t)(columns * rows);
    if (!tileset->tile_count) {
        rp_xml_fail(xml, node, "%s is too small for one tile; correct the tile size", image->name);
    } else if (saved_columns && saved_columns != columns) {
        rp_xml_fail(xml, node,
                    "%s has %d columns of tiles, but had %d when this was saved; open the map in "
                    "Tiled, let it adjust the tiles, and save",
                    image->name, (int)columns, (int)saved_columns);
    } else if (tileset->first_tile + tileset->tile_count > MAX_TILES) {
        rp_xml_fail(xml, node, "the tilesets have over %d tiles; remove some", MAX_TILES);
    }
}

static rp_tileset_source read_source(rp_xml *xml, const xmlNode *node) {
    enum { BOTTOM_LEFT = 6 };
    int alignment = rp_xml_choice(xml, node, "objectalignment",
                                  "unspecified, topleft, top, topright, left, center, right, "
                                  "bottomleft, bottom, bottomright");
    int place = alignment ? alignment - 1 : BOTTOM_LEFT, row = place / 3;
    return (rp_tileset_source){node, place % 3 / 2.0, row / 2.0};
}

static void read_tileset(rp_compiler *compiler, const xmlNode *node) {
    const int side = RP_TILED_MAX_SIDE;
    rp_xml *xml = &compiler->xml;
    const xmlNode *image = rp_xml_child(node, "image"), *offset = rp_xml_child(node, "tileoffset");
    if (!image) {
        rp_xml_fail(xml, node,
                    "the tileset \"%.80s\" is a collection of images, which is not supported; pack "
                    "them into one image, and make a tileset \"Based on Tileset Image\"",
                    rp_xml_text(node, "name", ""));
    }
    rp_level_tileset tileset = {.tags = rp_read_tags(compiler, node, no_tags)};
    tileset.tile_width = (int32_t)rp_xml_integer(xml, node, "tilewidth", 1, side, 0);
    tileset.tile_height = (int32_t)rp_xml_integer(xml, node, "tileheight", 1, side, 0);
    tileset.margin = (int32_t)rp_xml_integer(xml, node, "margin", 0, side, 0);
    tileset.spacing = (int32_t)rp_xml_integer(xml, node, "spacing", 0, side, 0);
    tileset.offset_x = (int32_t)rp_xml_integer(xml, offset, "x", -side, side, 0);
    tileset.offset_y = (int32_t)rp_xml_integer(xml, offset, "y", -side, side, 0);
    if (!xml->failed) tileset.image = rp_read_image(compiler, image);
    if (!xml->failed) slice(compiler, node, &tileset);
    if (xml->failed) return;
    read_tiles(compiler, node, &tileset);
    rp_tileset_source source = read_source(xml, node);
    rp_buffer_append(&compiler->tileset_sources, &source, sizeof source);
    rp_buffer_append(&compiler->tilesets, &tileset, sizeof tileset);
}

rp_tileset_use rp_use_tileset(rp_compiler *compiler, const xmlNode *node) {
    rp_xml *xml = &compiler->xml;
    rp_tileset_use use = {(uint32_t)rp_xml_integer(xml, node, "firstgid", 1, INT32_MAX, 0)};
    const char *file = rp_xml_text(node, "source", NULL);
    const xmlNode *definition = file ? rp_xml_open(xml, node, file, "tileset") : node;
    const rp_tileset_source *sources = RP_ITEMS(rp_tileset_source, &compiler->tileset_sources);
    int count = RP_LENGTH(rp_tileset_source, &compiler->tileset_sources);
    while (use.tileset < count && sources[use.tileset].node != definition) use.tileset++;
    if (use.tileset == count && !xml->failed) read_tileset(compiler, definition);
    return use;
}

int rp_resolve_gid(const rp_compiler *compiler, const rp_tileset_use *uses, int use_count,
                   uint32_t gid, uint32_t *tile) {
    const rp_tileset_use *best = NULL;
    for (int i = 0; i < use_count; i++) {
        if (uses[i].first_gid > rp_gid_number(gid)) continue;
        if (!best || uses[i].first_gid > best->first_gid) best = &uses[i];
    }
    if (!best) return -1;
    const rp_level_tileset *tileset =
        &RP_ITEMS(rp_level_tileset, &compiler->tilesets)[best->tileset];
    uint32_t id = rp_gid_number(gid) - best->first_gid;
    *tile = tileset->first_tile + id;
    return id < tileset->tile_count ? best->tileset : -1;
}
