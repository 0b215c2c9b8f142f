// Layers, and the groups around them.
#include "tiled/compiler.h"

enum { MAX_LAYERS = 1024, MAX_DIVISOR = 1000, MAX_PARALLAX = 1000 };

/// The simplest fraction that Tiled would show as `factor`, so that 0.333 is a third.
static rp_parallax as_fraction(double factor) {
    int32_t divisor = 1;
    while (divisor < MAX_DIVISOR && fabs(round(factor * divisor) / divisor - factor) > 0.0005) {
        divisor++;
    }
    return (rp_parallax){(int32_t)lround(factor * divisor), divisor};
}

static rp_color multiply(rp_color a, rp_color b) {
    rp_color product = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        product |= ((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255 << shift;
    }
    return product;
}

static double nested_parallax(rp_xml *xml, const xmlNode *node, const char *name, double outer) {
    double factor = outer * rp_xml_number(xml, node, name, -MAX_PARALLAX, MAX_PARALLAX, 1);
    if (fabs(factor) <= MAX_PARALLAX) return factor;
    rp_xml_fail(xml, node, "with its groups', %s exceeds %d; lower it", name, MAX_PARALLAX);
    return 1;
}

static rp_layer_context enter(rp_compiler *compiler, const xmlNode *node, rp_layer_context outer) {
    const double far = RP_TILED_MAX_PIXELS;
    rp_xml *xml = &compiler->xml;
    rp_layer_context inner = outer;
    // Older versions of Tiled save x and y: an image layer's offset, and 0 for any other layer.
    double x = rp_xml_number(xml, node, "x", -far, far, 0);
    double y = rp_xml_number(xml, node, "y", -far, far, 0);
    if ((x || y) && !xmlStrEqual(node->name, BAD_CAST "imagelayer")) {
        rp_xml_warn(xml, node, "the level leaves out x and y of <%s>; use an offset", node->name);
        x = y = 0;
    }
    inner.offset_x += rp_xml_number(xml, node, "offsetx", -far, far, x);
    inner.offset_y += rp_xml_number(xml, node, "offsety", -far, far, y);
    inner.parallax_x = nested_parallax(xml, node, "parallaxx", outer.parallax_x);
    inner.parallax_y = nested_parallax(xml, node, "parallaxy", outer.parallax_y);
    rp_color opacity = 0xffffff00 | lround(255 * rp_xml_number(xml, node, "opacity", 0, 1, 1));
    inner.tint = multiply(multiply(outer.tint, opacity), rp_xml_color(xml, node, "tintcolor", ~0U));
    inner.visible &= rp_xml_integer(xml, node, "visible", 0, 1, 1);
    outer.tags.name = (rp_span){0};
    inner.tags = rp_read_tags(compiler, node, outer.tags);
    return inner;
}

static void read_image_layer(rp_compiler *compiler, const xmlNode *node, rp_layer *layer) {
    const xmlNode *image = rp_xml_child(node, "image");
    // Tiled saves a layer whose image has not been chosen with no <image>, or an empty source.
    if (image && (image->children || *rp_xml_text(image, "source", ""))) {
        layer->image = rp_read_image(compiler, image);
    }
    layer->repeat_x = rp_xml_integer(&compiler->xml, node, "repeatx", 0, 1, 0);
    layer->repeat_y = rp_xml_integer(&compiler->xml, node, "repeaty", 0, 1, 0);
}

static void read_layer(rp_compiler *compiler, const xmlNode *node, int kind,
                       const rp_layer_context *context) {
    if (RP_LENGTH(rp_layer, &compiler->layers) == MAX_LAYERS) {
        rp_xml_fail(&compiler->xml, node, "the map has over %d layers; merge some", MAX_LAYERS);
    }
    rp_layer layer = {
        .parallax_x = as_fraction(context->parallax_x),
        .parallax_y = as_fraction(context->parallax_y),
        .tags = context->tags,
        .tint = context->tint,
        .kind = (uint8_t)kind,
        .visible = context->visible,
        .image = -1,
        .tileset = -1,
    };
    if (kind == RP_LAYER_OBJECTS) {
        rp_read_objects(compiler, node, context, &layer);
    } else {
        layer.offset_x = rp_fixed_of(context->offset_x);
        layer.offset_y = rp_fixed_of(context->offset_y);
        if (kind == RP_LAYER_TILES) rp_read_cells(compiler, node, &layer);
        if (kind == RP_LAYER_IMAGE) read_image_layer(compiler, node, &layer);
    }
    rp_buffer_append(&compiler->layers, &layer, sizeof layer);
    rp_buffer_append(&compiler->layer_nodes, &node, sizeof node);
}

static void read_group(rp_compiler *compiler, const xmlNode *group, rp_layer_context outer) {
    static const char *const elements[] = {[RP_LAYER_TILES] = "layer",
                                           [RP_LAYER_IMAGE] = "imagelayer",
                                           [RP_LAYER_OBJECTS] = "objectgroup"};
    for (xmlNode *node = group->children; node && !compiler->xml.failed; node = node->next) {
        if (rp_xml_is(node, "group")) read_group(compiler, node, enter(compiler, node, outer));
        for (int kind = 0; kind <= RP_LAYER_OBJECTS; kind++) {
            if (!rp_xml_is(node, elements[kind])) continue;
            rp_layer_context context = enter(compiler, node, outer);
            read_layer(compiler, node, kind, &context);
        }
    }
}

void rp_read_layers(rp_compiler *compiler, const xmlNode *map) {
    read_group(compiler, map,
               (rp_layer_context){.parallax_x = 1, .parallax_y = 1, .tint = ~0U, .visible = true});
}
