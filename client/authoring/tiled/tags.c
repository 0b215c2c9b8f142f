// Text, arrays, and the names, classes and properties that anything can have.
#include "tiled/compiler.h"

#include "format/number.h"

#include <string.h>

enum { ALIGNMENT = 8, MAX_NAME = 256, MAX_PROPERTIES = 1024 };
enum { STRING, INT, FLOAT, BOOL, COLOR, FILE_NAME, OBJECT, CLASS };

static rp_span append(rp_compiler *compiler, const void *items, size_t count, size_t size) {
    rp_buffer *out = compiler->out;
    if (out->size + size > RP_TILED_MAX_LEVEL_SIZE) {
        rp_xml_fail(&compiler->xml,
                    xmlDocGetRootElement(*RP_ITEMS(xmlDoc *, &compiler->xml.documents)),
                    "the level would exceed 256 MiB; split the map into several levels");
    }
    if (compiler->xml.failed || !count) return (rp_span){0};
    rp_span span = {(uint32_t)out->size, (uint32_t)count};
    void *room = rp_buffer_extend(out, size);
    items ? memcpy(room, items, size) : memset(room, 0, size);
    return span;
}

rp_span rp_add_items(rp_compiler *compiler, const void *items, size_t count, size_t item_size) {
    size_t padding = -compiler->out->size % ALIGNMENT;
    append(compiler, NULL, padding, padding);
    return append(compiler, items, count, count * item_size);
}

rp_span rp_add_text(rp_compiler *compiler, const char *text) {
    size_t length = strlen(text);
    uintptr_t known = (uintptr_t)xmlHashLookup(compiler->texts, BAD_CAST text);
    if (known) return (rp_span){(uint32_t)known, (uint32_t)length};
    rp_span span = append(compiler, text, length, length + 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds pointers only.
    if (span.count) xmlHashAddEntry(compiler->texts, BAD_CAST text, (void *)(uintptr_t)span.offset);
    return span;
}

static rp_fixed number_of(rp_xml *xml, const xmlNode *node, int type, const char *text) {
    const double limit = 1e14;
    switch (type) {
    case INT:
    case OBJECT: return RP_FIXED(rp_xml_integer(xml, node, "value", INT32_MIN, UINT32_MAX, 0));
    case FLOAT: return rp_fixed_of(rp_xml_number(xml, node, "value", -limit, limit, 0));
    case BOOL: return RP_FIXED(rp_xml_choice(xml, node, "value", "false, true, 0, 1") % 2);
    case COLOR: return RP_FIXED(rp_xml_color(xml, node, "value", 0));
    default: break;
    }
    // A new property in Tiled is a string, and numbers are often left so.
    char *end;
    double number = strtod(text, &end);
    if (!end[strspn(end, " ")] && fabs(number) <= limit) return rp_fixed_of(number);
    return RP_FIXED(strcmp(text, "true") == 0);
}

static void read_properties(rp_compiler *compiler, const xmlNode *owner, const char *prefix,
                            rp_buffer *properties) {
    rp_xml *xml = &compiler->xml;
    RP_XML_EACH(node, rp_xml_child(owner, "properties"), "property") {
        char name[MAX_NAME];
        const char *own_name = rp_xml_text(node, "name", "");
        int type = rp_xml_choice(xml, node, "type",
                                 "string, int, float, bool, color, file, object, class");
        int length =
            snprintf(name, sizeof name, "%s%s%s", prefix, own_name, type == CLASS ? "." : "");
        if (length >= MAX_NAME) {
            rp_xml_fail(xml, node, "give this property a name of up to %d bytes", MAX_NAME - 1);
        }
        if (RP_LENGTH(rp_property, properties) >= MAX_PROPERTIES) {
            rp_xml_fail(xml, owner, "this has over %d properties; remove some", MAX_PROPERTIES);
        }
        if (xml->failed) return;
        if (type == CLASS) {
            read_properties(compiler, node, name, properties);
            continue;
        }
        const char *text = rp_xml_text(node, "value", rp_xml_content(node));
        rp_property property = {.name = rp_add_text(compiler, name)};
        property.text = rp_add_text(compiler, text);
        property.number = number_of(xml, node, type, text);
        rp_buffer_append(properties, &property, sizeof property);
    }
}

rp_tags rp_read_tags(rp_compiler *compiler, const xmlNode *node, rp_tags inherited) {
    rp_tags tags = inherited;
    const char *name = rp_xml_text(node, "name", NULL);
    const char *class_name = rp_xml_text(node, "class", rp_xml_text(node, "type", ""));
    if (name) tags.name = rp_add_text(compiler, name);
    if (*class_name) tags.class_name = rp_add_text(compiler, class_name);

    const xmlNode *words = rp_xml_child(node, "text");
    if (compiler->xml.failed || (!words && !rp_xml_child(node, "properties"))) return tags;
    rp_buffer properties = {0};
    rp_buffer_append(&properties, compiler->out->data + inherited.properties.offset,
                     inherited.properties.count * sizeof(rp_property));
    read_properties(compiler, node, "", &properties);
    if (words) {
        rp_property text = {.name = rp_add_text(compiler, "text")};
        text.text = rp_add_text(compiler, rp_xml_content(words));
        rp_buffer_append(&properties, &text, sizeof text);
    }
    tags.properties = rp_add_items(compiler, properties.data, RP_LENGTH(rp_property, &properties),
                                   sizeof(rp_property));
    rp_buffer_free(&properties);
    return tags;
}

uint8_t rp_class_terrain(const rp_compiler *compiler, const rp_tags *tags) {
    const xmlChar *class_name = BAD_CAST rp_level_text(rp_compiled(compiler), tags->class_name);
    if (xmlStrcasecmp(class_name, BAD_CAST "solid") == 0) return RP_TERRAIN_SOLID;
    return xmlStrcasecmp(class_name, BAD_CAST "one_way") == 0 ? RP_TERRAIN_ONE_WAY : 0;
}

uint8_t rp_tags_terrain(rp_compiler *compiler, const xmlNode *node, const rp_tags *tags) {
    const rp_level *level = rp_compiled(compiler);
    const rp_property *property = rp_find_property(level, tags, "terrain");
    int64_t flags = 0;
    if (property && !rp_parse_integer(rp_level_text(level, property->text), 0, UINT8_MAX, &flags)) {
        rp_xml_warn(&compiler->xml, node,
                    "the property terrain is \"%.40s\", which sets no flags; for collision, make "
                    "it a number from 0 to 255",
                    rp_level_text(level, property->text));
    }
    return (uint8_t)flags | rp_class_terrain(compiler, tags);
}
