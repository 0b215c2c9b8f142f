#include "tiled/xml.h"

#include "format/number.h"

#include <inttypes.h>
#include <libxml/hash.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_WARNINGS = 100 };

/// Tiled's bookkeeping and editing aids, and what follows from the rest.
static const char editor_only[] =
    " map.version map.tiledversion map.nextlayerid map.nextobjectid map.compressionlevel"
    " map.hexsidelength map.staggeraxis map.staggerindex map.editorsettings"
    " tileset.version tileset.tiledversion tileset.tilecount tileset.backgroundcolor tileset.grid"
    " tileset.wangsets tileset.terraintypes tileset.transformations tileset.editorsettings"
    " template.version template.tiledversion tile.terrain tile.probability image.width image.height"
    " layer.id layer.locked objectgroup.id objectgroup.locked objectgroup.color imagelayer.id"
    " imagelayer.locked group.id group.locked property.propertytype"
    " objectgroup.width objectgroup.height imagelayer.width imagelayer.height ";

static void describe(rp_error *message, const xmlNode *node, size_t lines, const char *format,
                     va_list arguments) {
    vsnprintf(message->message, sizeof message->message, format, arguments);
    if (node) {
        rp_error_set(message, "%s:%zu: %s", node->doc->URL, (size_t)node->psvi + lines,
                     message->message);
    }
    // What is quoted from a file must not break the line or steer a terminal.
    for (char *c = message->message; *c; c++) *c = (unsigned char)*c < ' ' ? ' ' : *c;
}

void rp_xml_fail(rp_xml *xml, const xmlNode *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!xml->failed) describe(xml->error, node, 0, format, arguments);
    va_end(arguments);
    xml->failed = true;
}

void rp_xml_fail_below(rp_xml *xml, const xmlNode *node, size_t lines, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!xml->failed) describe(xml->error, node, lines, format, arguments);
    va_end(arguments);
    xml->failed = true;
}

void rp_xml_warn(rp_xml *xml, const xmlNode *node, const char *format, ...) {
    if (++xml->warning_count > MAX_WARNINGS) return;
    rp_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(&warning, node, 0, format, arguments);
    va_end(arguments);
    rp_buffer_print(&xml->map->warnings, "%s%s\n", warning.message,
                    xml->warning_count == MAX_WARNINGS ? " (further warnings are not shown)" : "");
}

static bool is_unreported(xmlHashTable *seen, const xmlNode *owner, const xmlChar *name) {
    char key[128];
    snprintf(key, sizeof key, " %s.%s ", owner->name, name);
    return !strstr(editor_only, key) && xmlHashAddEntry(seen, BAD_CAST key, seen) == 0;
}

static void warn_unread_in(rp_xml *xml, xmlHashTable *seen, const xmlNode *node) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        if (attribute->_private || !is_unreported(seen, node, attribute->name)) continue;
        rp_xml_warn(xml, node,
                    "the level leaves out %s of <%s>; reset it in Tiled, or use a "
                    "custom property",
                    attribute->name, node->name);
    }
    for (xmlNode *child = node->children; child; child = child->next) {
        if (child->type != XML_ELEMENT_NODE) continue;
        if (child->_private) {
            warn_unread_in(xml, seen, child);
        } else if (is_unreported(seen, node, child->name)) {
            bool shapes = xmlStrEqual(node->name, BAD_CAST "tile");
            rp_xml_warn(xml, child, "the level leaves out <%s> in <%s>; %s", child->name,
                        node->name,
                        shapes ? "for collision, give the tile the class solid or one_way"
                               : "remove it, or use a custom property");
        }
    }
}

void rp_xml_warn_unread(rp_xml *xml) {
    xmlHashTable *seen = xmlHashCreate(0);
    for (int i = 0; i < RP_LENGTH(xmlDoc *, &xml->documents); i++) {
        warn_unread_in(xml, seen, xmlDocGetRootElement(RP_ITEMS(xmlDoc *, &xml->documents)[i]));
    }
    xmlHashFree(seen, NULL);
}

bool rp_xml_is(xmlNode *node, const char *name) {
    bool is = node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
    if (is) node->_private = node;
    return is;
}

xmlNode *rp_xml_next(xmlNode *node, const char *name) {
    while (node && !rp_xml_is(node, name)) node = node->next;
    return node;
}

xmlNode *rp_xml_child(const xmlNode *parent, const char *name) {
    return parent ? rp_xml_next(parent->children, name) : NULL;
}

static const char *text_of(const xmlNode *node) {
    return node && node->type == XML_TEXT_NODE ? (const char *)node->content : "";
}

const char *rp_xml_content(const xmlNode *node) {
    return text_of(node->children);
}

const char *rp_xml_text(const xmlNode *node, const char *name, const char *otherwise) {
    for (xmlAttr *each = node ? node->properties : NULL; each; each = each->next) {
        if (strcmp((const char *)each->name, name) != 0) continue;
        each->_private = each;
        return text_of(each->children);
    }
    return otherwise;
}

int64_t rp_xml_integer(rp_xml *xml, const xmlNode *node, const char *name, int64_t min, int64_t max,
                       int64_t otherwise) {
    const char *text = rp_xml_text(node, name, NULL);
    int64_t value = otherwise;
    if (text ? rp_parse_integer(text, min, max, &value) : value >= min && value <= max)
        return value;
    rp_xml_fail(xml, node, "%s is %s%.40s%s; make it a whole number from %" PRId64 " to %" PRId64,
                name, text ? "\"" : "", text ? text : "missing", text ? "\"" : "", min, max);
    return min;
}

double rp_xml_number(rp_xml *xml, const xmlNode *node, const char *name, double min, double max,
                     double otherwise) {
    const char *text = rp_xml_text(node, name, NULL);
    if (!text) return otherwise;
    char *end;
    double value = strtod(text, &end);
    if (end != text && !end[strspn(end, " ")] && value >= min && value <= max) return value;
    rp_xml_fail(xml, node, "%s is \"%.40s\"; make it a number from %.0f to %.0f", name, text, min,
                max);
    return otherwise;
}

uint32_t rp_xml_color(rp_xml *xml, const xmlNode *node, const char *name, uint32_t otherwise) {
    const char *text = rp_xml_text(node, name, "");
    if (!*text) return otherwise;
    const char *digits = text + (*text == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    uint32_t bits = (uint32_t)strtoul(digits, NULL, 16);
    if (!digits[count] && (count == 6 || count == 8)) {
        return bits << 8 | (count == 8 ? bits >> 24 : 0xff);
    }
    rp_xml_fail(xml, node, "%s is \"%.40s\"; write a colour as #RRGGBB or #AARRGGBB", name, text);
    return otherwise;
}

int rp_xml_choice(rp_xml *xml, const xmlNode *node, const char *name, const char *choices) {
    const char *text = rp_xml_text(node, name, "");
    if (!*text) return 0;
    const char *choice = choices;
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, ",");
        if (strlen(text) == length && strncmp(text, choice, length) == 0) return index;
        choice += length + strspn(choice + length, ", ");
    }
    rp_xml_fail(xml, node, "%s \"%.40s\" is not supported; choose one of: %s", name, text, choices);
    return 0;
}
