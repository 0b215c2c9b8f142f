// The objects of an object layer, and their templates.
#include "tiled/compiler.h"

#include <string.h>

enum { MAX_OBJECTS = UINT16_MAX };

/// An object, and the `<object>` of its template or NULL.
typedef struct instance {
    const xmlNode *node, *base;
} instance;

typedef struct placed {
    rp_object object;
    const xmlNode *node;
    double depth; ///< Tiled draws from the smallest y to the largest, unless told otherwise.
    int index;
} placed;

static double number(rp_xml *xml, instance from, const char *name, double otherwise) {
    const double far = RP_TILED_MAX_PIXELS;
    return rp_xml_number(xml, from.node, name, -far, far,
                         rp_xml_number(xml, from.base, name, -far, far, otherwise));
}

static rp_span read_points(rp_compiler *compiler, const xmlNode *node) {
    rp_buffer points = {0};
    const char *text = rp_xml_text(node, "points", "");
    while (*(text += strspn(text, " "))) {
        char *comma, *end;
        double x = strtod(text, &comma), y = strtod(comma + (*comma == ','), &end);
        if (comma == text || *comma != ',' || end == comma + 1 ||
            !(fabs(x) + fabs(y) <= RP_TILED_MAX_PIXELS)) {
            rp_xml_fail(&compiler->xml, node, "cannot read \"%.20s\"; write points as x,y x,y",
                        text);
            break;
        }
        rp_level_point point = {rp_fixed_of(x), rp_fixed_of(y)};
        rp_buffer_append(&points, &point, sizeof point);
        text = end;
    }
    rp_span span = rp_add_items(compiler, points.data, RP_LENGTH(rp_level_point, &points),
                                sizeof(rp_level_point));
    rp_buffer_free(&points);
    return span;
}

static void read_shape(rp_compiler *compiler, const xmlNode *node, rp_object *object) {
    static const char *const elements[] = {
        [RP_SHAPE_ELLIPSE] = "ellipse", [RP_SHAPE_POINT] = "point",
        [RP_SHAPE_POLYGON] = "polygon", [RP_SHAPE_POLYLINE] = "polyline",
        [RP_SHAPE_TEXT] = "text",
    };
    for (int shape = 0; shape <= RP_SHAPE_TEXT; shape++) {
        const xmlNode *element = elements[shape] ? rp_xml_child(node, elements[shape]) : NULL;
        if (!element) continue;
        object->shape = (uint8_t)shape;
        object->points = read_points(compiler, element);
    }
}

static rp_tags tile_tags(const rp_compiler *compiler, uint32_t number) {
    const rp_buffer *tiles = &compiler->tiles;
    const rp_tile key = {.number = number};
    const rp_tile *tile = !tiles->size ? NULL
                                       : bsearch(&key, tiles->data, RP_LENGTH(rp_tile, tiles),
                                                 sizeof key, rp_compare_tiles);
    return tile ? tile->tags : (rp_tags){0};
}

/// Returns the index of the tile's tileset, or -1 if the object is no tile.
static int read_tile(rp_compiler *compiler, instance from, rp_object *object) {
    rp_xml *xml = &compiler->xml;
    const rp_tileset_use *uses = RP_ITEMS(rp_tileset_use, &compiler->uses);
    int use_count = RP_LENGTH(rp_tileset_use, &compiler->uses);
    uint32_t inherited = (uint32_t)rp_xml_integer(xml, from.base, "gid", 0, UINT32_MAX, 0);
    uint32_t own = (uint32_t)rp_xml_integer(xml, from.node, "gid", 0, UINT32_MAX, 0);
    const xmlNode *listed = from.base ? rp_xml_child(from.base->parent, "tileset") : NULL;
    rp_tileset_use templates_use = listed ? rp_use_tileset(compiler, listed) : (rp_tileset_use){0};
    uint32_t gid = own ? own : inherited;
    if (!gid || xml->failed) return -1;
    int tileset =
        own ? rp_resolve_gid(compiler, uses, use_count, gid, &object->tile)
            : rp_resolve_gid(compiler, &templates_use, listed != NULL, gid, &object->tile);
    if (tileset < 0) {
        rp_xml_fail(xml, own ? from.node : from.base,
                    "this object's tile %u is in no tileset; give it another in Tiled",
                    rp_gid_number(gid));
        return -1;
    }
    object->shape = RP_SHAPE_TILE;
    object->flips = rp_gid_flips(gid);
    object->tags = tile_tags(compiler, object->tile);
    return tileset;
}

static const xmlNode *open_template(rp_xml *xml, const xmlNode *node) {
    const char *file = rp_xml_text(node, "template", NULL);
    const xmlNode *root = file ? rp_xml_open(xml, node, file, "template") : NULL;
    const xmlNode *base = rp_xml_child(root, "object");
    if (root && !base) rp_xml_fail(xml, root, "this has no <object>; save it again from Tiled");
    return base;
}

static placed read_object(rp_compiler *compiler, const xmlNode *node,
                          const rp_layer_context *context) {
    rp_xml *xml = &compiler->xml;
    instance from = {node, open_template(xml, node)};
    rp_object object = {.z = (uint16_t)RP_LENGTH(rp_layer, &compiler->layers)};
    object.id = (uint32_t)rp_xml_integer(xml, node, "id", 0, UINT32_MAX,
                                         rp_xml_integer(xml, from.base, "id", 0, UINT32_MAX, 0));
    object.visible = number(xml, from, "visible", 1) != 0;
    read_shape(compiler, from.base, &object);
    read_shape(compiler, node, &object);
    int tileset = read_tile(compiler, from, &object);
    object.tags = rp_read_tags(compiler, node, rp_read_tags(compiler, from.base, object.tags));

    double x = number(xml, from, "x", 0), y = number(xml, from, "y", 0), depth = y;
    double width = number(xml, from, "width", 0), height = number(xml, from, "height", 0);
    double degrees = number(xml, from, "rotation", 0);
    if (tileset >= 0) {
        const rp_level_tileset *set = &RP_ITEMS(rp_level_tileset, &compiler->tilesets)[tileset];
        const rp_tileset_source *source =
            &RP_ITEMS(rp_tileset_source, &compiler->tileset_sources)[tileset];
        if (width == 0) width = set->tile_width;
        if (height == 0) height = set->tile_height;
        double across = source->anchor_x * width, down = source->anchor_y * height;
        double turn = degrees * M_PI / 180;
        x -= across * cos(turn) - down * sin(turn);
        y -= across * sin(turn) + down * cos(turn);
        object.scenery = !object.tags.class_name.count || rp_class_terrain(compiler, &object.tags);
    }
    object.box = (rp_aabb){rp_fixed_of(x + context->offset_x), rp_fixed_of(y + context->offset_y),
                           rp_fixed_of(width), rp_fixed_of(height)};
    object.rotation = rp_fixed_of(degrees);
    return (placed){object, node, depth};
}

static int compare_depths(const void *first, const void *second) {
    const placed *a = first, *b = second;
    return a->depth == b->depth ? a->index - b->index : a->depth < b->depth ? -1 : 1;
}

void rp_read_objects(rp_compiler *compiler, const xmlNode *node, const rp_layer_context *context,
                     rp_layer *layer) {
    rp_xml *xml = &compiler->xml;
    bool by_depth = rp_xml_choice(xml, node, "draworder", "topdown, index") == 0;
    rp_buffer list = {0};
    layer->first_object = RP_LENGTH(rp_object, &compiler->objects);
    RP_XML_EACH(each, node, "object") {
        if (layer->first_object + layer->object_count == MAX_OBJECTS) {
            rp_xml_fail(xml, each, "the map has over %d objects; make some tiles", MAX_OBJECTS);
        }
        if (xml->failed) break;
        placed item = read_object(compiler, each, context);
        item.index = (int)layer->object_count++;
        rp_buffer_append(&list, &item, sizeof item);
    }
    if (by_depth && list.size)
        qsort(list.data, layer->object_count, sizeof(placed), compare_depths);
    for (int i = 0; i < RP_LENGTH(placed, &list); i++) {
        const placed *item = &RP_ITEMS(placed, &list)[i];
        rp_buffer_append(&compiler->objects, &item->object, sizeof item->object);
        rp_buffer_append(&compiler->object_nodes, &item->node, sizeof item->node);
    }
    rp_buffer_free(&list);
}
