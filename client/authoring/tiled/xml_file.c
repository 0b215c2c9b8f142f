// Opening, parsing and closing the files.
#include "tiled/xml.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 1 << 28, MAX_FILES = 4096, MAX_DEPTH = 64, MAX_ELEMENTS = 1 << 20 };

typedef struct parse {
    rp_xml *xml;
    const char *path;
    int element_count;
    bool in_cell;
} parse;

static void stop(xmlParserCtxt *parser, const char *problem) {
    parse *self = parser->_private;
    if (!self->xml->failed) {
        rp_error_set(self->xml->error, "%s:%d: %s", self->path, xmlSAX2GetLineNumber(parser),
                     problem);
    }
    self->xml->failed = true;
    xmlStopParser(parser);
}

static void on_error(void *parser, const xmlError *error) {
    parse *self = ((xmlParserCtxt *)parser)->_private;
    if (error->level < XML_ERR_ERROR || self->xml->failed) return;
    rp_error_set(self->xml->error,
                 "%s:%d: this is not well-formed XML (%.*s); mend it, or save it again from Tiled",
                 self->path, xmlSAX2GetLineNumber(parser), (int)strcspn(error->message, "\n"),
                 error->message);
    self->xml->failed = true;
}

static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) {
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    stop(parser, "XML entities are not supported; save the file again from Tiled");
}

static bool named(const xmlChar *name, const char *wanted) {
    return strcmp((const char *)name, wanted) == 0;
}

/// `attributes` has five pointers for each: its name first, and the ends of its value last.
static void add_cell(xmlParserCtxt *parser, int attribute_count, const xmlChar **attributes) {
    if (attribute_count > 1 || (attribute_count && !named(attributes[0], "gid"))) {
        stop(parser, "a <tile> in a layer takes only gid; save the map again from Tiled");
        return;
    }
    if (attribute_count) xmlSAX2Characters(parser, attributes[3], attributes[4] - attributes[3]);
    xmlSAX2Characters(parser, BAD_CAST(attribute_count ? "," : "0,"), attribute_count ? 1 : 2);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    xmlParserCtxt *parser = context;
    parse *self = parser->_private;
    const xmlNode *parent = parser->node;
    if (self->in_cell || parser->nodeNr > MAX_DEPTH) {
        stop(parser, "elements are nested too deeply; flatten the map's groups");
    } else if (parent && named(name, "tile") &&
               (named(parent->name, "data") || named(parent->name, "chunk"))) {
        self->in_cell = true;
        add_cell(parser, attribute_count, attributes);
    } else if (++self->element_count > MAX_ELEMENTS) {
        stop(parser, "there are over 1048576 elements; split the map into several levels");
    } else {
        xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces,
                              attribute_count, defaulted_count, attributes);
        // A node's own line number stops at 65535.
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        parser->node->psvi = (void *)(intptr_t)xmlSAX2GetLineNumber(parser);
    }
}

static void on_end(void *parser, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    parse *self = ((xmlParserCtxt *)parser)->_private;
    if (!self->in_cell) xmlSAX2EndElementNs(parser, name, prefix, uri);
    self->in_cell = false;
}

static xmlDoc *parse_document(rp_xml *xml, const char *path, const rp_buffer *contents) {
    parse self = {xml, path};
    xmlParserCtxt *parser = xmlNewParserCtxt();
    parser->_private = &self;
    // Not the parser's own handler, which misses errors of encoding. The cast is for the const
    // that libxml2 2.12 added.
    xmlSetStructuredErrorFunc(parser, (xmlStructuredErrorFunc)on_error);
    parser->sax->entityDecl = on_entity;
    parser->sax->startElementNs = on_start;
    parser->sax->endElementNs = on_end;
    // Without these, a comment would cut a layer's text in two.
    parser->sax->comment = NULL;
    parser->sax->processingInstruction = NULL;
    xmlDoc *document =
        xmlCtxtReadMemory(parser, (const char *)contents->data, (int)contents->size, NULL, NULL,
                          XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOCDATA);
    xmlSetStructuredErrorFunc(NULL, NULL);
    xmlFreeParserCtxt(parser);
    if (document) document->URL = xmlStrdup(BAD_CAST path);
    return document;
}

rp_path rp_xml_path(const xmlNode *referrer, const char *path) {
    const char *base = referrer && path[0] != '/' ? (const char *)referrer->doc->URL : "";
    const char *slash = strrchr(base, '/');
    return rp_path_of("%.*s%s", slash ? (int)(slash + 1 - base) : 0, base, path);
}

static bool resolve(rp_xml *xml, const xmlNode *referrer, const char *path, rp_path *full) {
    struct stat status;
    if (!realpath(path, full->text) || stat(full->text, &status) != 0) {
        rp_xml_fail(xml, referrer, "cannot read %s: %s%s", path, strerror(errno),
                    referrer ? "; put the file there (letter case counts), or locate it in Tiled"
                             : "");
    } else if (!S_ISREG(status.st_mode)) {
        rp_xml_fail(xml, referrer, "%s is not a file; name one", path);
    }
    return !xml->failed;
}

bool rp_xml_read_file(rp_xml *xml, const xmlNode *referrer, const char *path, rp_buffer *contents) {
    rp_path full;
    rp_error error;
    if (!resolve(xml, referrer, path, &full)) return false;
    if (!rp_file_read(path, MAX_SOURCE_BYTES, contents, &error)) {
        rp_xml_fail(xml, referrer, "%s", error.message);
    }
    xml->bytes_read += contents->size;
    if (xml->bytes_read > MAX_SOURCE_BYTES) {
        rp_xml_fail(xml, referrer, "the map's files exceed 256 MiB; compress its tile layers");
    }
    rp_buffer_print(&xml->map->sources, "%s\n", full.text);
    return !xml->failed;
}

static xmlDoc *load(rp_xml *xml, const xmlNode *referrer, const char *path, const char *root) {
    rp_buffer contents = {0};
    xmlDoc *document = NULL;
    if (rp_xml_read_file(xml, referrer, path, &contents)) {
        const char *text = (const char *)contents.data;
        char first = text[strspn(text, "\xef\xbb\xbf \t\r\n")];
        if (first == '{' || !contents.size) {
            rp_xml_fail(xml, referrer, "%s%s is %s; in Tiled, save the %s as XML (.tmx, .tsx, .tx)",
                        path, referrer ? "" : ":1: this",
                        first ? "JSON, which is not supported" : "empty", root);
        } else {
            document = parse_document(xml, path, &contents);
        }
    }
    rp_buffer_free(&contents);
    return document;
}

static xmlDoc *find_open(const rp_xml *xml, const char *full_path) {
    for (int i = 0; i < RP_LENGTH(xmlDoc *, &xml->documents); i++) {
        xmlDoc *document = RP_ITEMS(xmlDoc *, &xml->documents)[i];
        if (strcmp(document->name, full_path) == 0) return document;
    }
    return NULL;
}

xmlNode *rp_xml_open(rp_xml *xml, const xmlNode *referrer, const char *path, const char *root) {
    rp_path relative = rp_xml_path(referrer, path), full;
    if (RP_LENGTH(xmlDoc *, &xml->documents) > MAX_FILES) {
        rp_xml_fail(xml, referrer, "the map uses over %d files; detach some templates", MAX_FILES);
    }
    if (!resolve(xml, referrer, relative.text, &full)) return NULL;
    xmlDoc *document = find_open(xml, full.text);
    if (!document && (document = load(xml, referrer, relative.text, root))) {
        document->name = (char *)xmlStrdup(BAD_CAST full.text);
        rp_buffer_append(&xml->documents, &document, sizeof document);
    }
    if (!document) rp_xml_fail(xml, referrer, "cannot parse %s", relative.text);
    if (xml->failed) return NULL;
    xmlNode *node = xmlDocGetRootElement(document);
    if (rp_xml_is(node, root)) return node;
    rp_xml_fail(xml, node, "this is a <%s>; name a file with a Tiled <%s> instead", node->name,
                root);
    return NULL;
}

void rp_xml_close(rp_xml *xml) {
    for (int i = 0; i < RP_LENGTH(xmlDoc *, &xml->documents); i++) {
        xmlFreeDoc(RP_ITEMS(xmlDoc *, &xml->documents)[i]);
    }
    rp_buffer_free(&xml->documents);
}
