// Tiled's XML files, and messages that point into them.
//
// After a failure every reader gives a harmless value, so a routine checks only before it relies on
// one. What is read is marked, which lets rp_xml_warn_unread() name everything else.
#pragma once

#include "sys/file.h"
#include "tiled/tiled.h"

#include <libxml/tree.h>

typedef struct rp_xml {
    rp_tiled *map; ///< Takes the warnings and the paths of sources.
    rp_error *error;
    bool failed;
    rp_buffer documents; ///< Of xmlDoc *.
    size_t bytes_read;
    int warning_count;
} rp_xml;

/// The root of a file, which must be a `<root>`; NULL on failure. `path` is relative to the file of
/// `referrer`, if there is one. A file is parsed once, so it always gives the same node.
///
/// In layer data, each `<tile gid="7"/>` becomes the text "7,", as a tree of them would take a
/// hundred times the memory.
xmlNode *rp_xml_open(rp_xml *xml, const xmlNode *referrer, const char *path, const char *root);
void rp_xml_close(rp_xml *xml);

/// `path`, taken as relative to the file of `referrer`.
rp_path rp_xml_path(const xmlNode *referrer, const char *path);

/// Reads a file that `referrer` names, and lists it as a source.
bool rp_xml_read_file(rp_xml *xml, const xmlNode *referrer, const char *path, rp_buffer *contents);

/// Fails with a message about `node`, unless there is a failure already.
__attribute__((format(printf, 3, 4))) void rp_xml_fail(rp_xml *xml, const xmlNode *node,
                                                       const char *format, ...);
/// The same, about a place that is `lines` further down.
__attribute__((format(printf, 4, 5))) void rp_xml_fail_below(rp_xml *xml, const xmlNode *node,
                                                             size_t lines, const char *format, ...);
__attribute__((format(printf, 3, 4))) void rp_xml_warn(rp_xml *xml, const xmlNode *node,
                                                       const char *format, ...);

/// Warns once of each kind of element and attribute that was not read and matters outside Tiled.
void rp_xml_warn_unread(rp_xml *xml);

/// Whether `node` is a `<name>`.
bool rp_xml_is(xmlNode *node, const char *name);
/// The first `<name>` among `node` and those after it, or NULL.
xmlNode *rp_xml_next(xmlNode *node, const char *name);
/// The first `<name>` in `parent`, which may be NULL; or NULL.
xmlNode *rp_xml_child(const xmlNode *parent, const char *name);
#define RP_XML_EACH(child, parent, name)                        \
    for (xmlNode * (child) = rp_xml_child(parent, name); child; \
         (child) = rp_xml_next((child)->next, name))

/// The text in an element.
const char *rp_xml_content(const xmlNode *node);

// Attributes. Each gives `otherwise` if it is missing or `node` is NULL.

const char *rp_xml_text(const xmlNode *node, const char *name, const char *otherwise);
/// With an `otherwise` that is out of range, the attribute is required.
int64_t rp_xml_integer(rp_xml *xml, const xmlNode *node, const char *name, int64_t min, int64_t max,
                       int64_t otherwise);
double rp_xml_number(rp_xml *xml, const xmlNode *node, const char *name, double min, double max,
                     double otherwise);
/// 0xRRGGBBAA, from "#RRGGBB" or "#AARRGGBB".
uint32_t rp_xml_color(rp_xml *xml, const xmlNode *node, const char *name, uint32_t otherwise);
/// The index of the value among `choices`, which are separated by ", ". If it is missing, 0.
int rp_xml_choice(rp_xml *xml, const xmlNode *node, const char *name, const char *choices);
