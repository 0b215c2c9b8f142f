// The cells of a tile layer: decoded, checked, cropped and packed.
#include "tiled/compiler.h"

#include <sodium.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { XML, CSV, BASE64 };
enum { PLAIN, ZLIB, GZIP, ZSTD };
enum { MAX_CHUNK_POSITION = 1 << 20 };

#define SPACES " \t\r\n"

/// The whole layer, or one chunk of an infinite map.
typedef struct chunk {
    const xmlNode *node;
    int32_t column, row, columns, rows;
    uint32_t *cells; ///< Gids at first; then a tile's number plus 1, under the same flips.
} chunk;

/// What a layer's chunks hold.
typedef struct survey {
    int32_t left, top, right, bottom;
    uint32_t lowest_tile, highest_tile;
    int tileset;
    bool mixed, animated;
} survey;

bool rp_spend_cells(rp_compiler *compiler, const xmlNode *node, int64_t count) {
    compiler->cell_work += count;
    if (count > RP_TILED_MAX_CELLS || compiler->cell_work > RP_TILED_MAX_CELL_WORK) {
        rp_xml_fail(
            &compiler->xml, node,
            "a map may have %d cells, and %d in all its layers; split it into several levels",
            RP_TILED_MAX_CELLS, RP_TILED_MAX_CELL_WORK);
    }
    return !compiler->xml.failed;
}

static size_t lines_between(const char *start, const char *end) {
    size_t lines = 0;
    for (const char *c = start; c < end; c++) lines += *c == '\n';
    return lines;
}

/// How many lines into its element a cell is. In base64 that cannot be told.
static size_t line_of_cell(const chunk *part, size_t index) {
    const char *text = rp_xml_content(part->node), *cell = text;
    for (size_t i = 0; i < index && cell; i++) cell = (cell = strchr(cell, ',')) ? cell + 1 : NULL;
    return cell ? lines_between(text, cell + strspn(cell, SPACES)) : 0;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\t' || *text == '\r') text++;
    return text;
}

/// Returns how many cells the text has.
static size_t decode_csv(rp_xml *xml, const chunk *part, size_t capacity) {
    const char *text = rp_xml_content(part->node), *next = skip_spaces(text);
    size_t count = 0;
    for (; *next; count++) {
        const char *start = next;
        uint64_t gid = 0;
        while (*next >= '0' && *next <= '9' && gid <= UINT32_MAX) gid = gid * 10 + (*next++ - '0');
        bool is_number = next != start && gid <= UINT32_MAX;
        next = skip_spaces(next);
        if (!is_number || (*next && *next != ',')) {
            rp_xml_fail_below(xml, part->node, lines_between(text, start),
                              "\"%.*s\" is not a tile's number and a comma; mend it, or save the "
                              "map again from Tiled",
                              (int)rp_min(20, (int64_t)strcspn(start, ",\n")), start);
            break;
        }
        if (count < capacity) part->cells[count] = (uint32_t)gid;
        if (*next) next = skip_spaces(next + 1);
    }
    return count;
}

/// Returns the bytes written, or SIZE_MAX if the data is damaged or does not fit.
static size_t decompress(int compression, rp_bytes packed, void *out, size_t capacity) {
    if (compression == PLAIN) {
        memcpy(out, packed.data, rp_bytes_up_to(packed, capacity).size);
        return packed.size;
    }
    if (compression == ZSTD) {
        size_t size = ZSTD_decompress(out, capacity, packed.data, packed.size);
        return ZSTD_isError(size) ? SIZE_MAX : size;
    }
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = (Bytef *)packed.data,
                       .avail_in = (uInt)packed.size,
                       .next_out = out,
                       .avail_out = (uInt)capacity};
    bool whole =
        inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return whole ? stream.total_out : SIZE_MAX;
}

static size_t decode_base64(rp_xml *xml, const chunk *part, size_t capacity, int compression) {
    const char *text = rp_xml_content(part->node);
    size_t length = strlen(text), packed_size = 0, size = SIZE_MAX;
    uint8_t *packed = rp_allocate(length + 1, 1);
    if (sodium_base642bin(packed, length, text, length, SPACES, &packed_size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) == 0) {
        size = decompress(compression, (rp_bytes){packed, packed_size}, part->cells,
                          capacity * sizeof *part->cells);
    }
    free(packed);
    if (size % sizeof *part->cells) {
        rp_xml_fail(xml, part->node,
                    "this layer's data is damaged, or does not fit its size; restore the map from "
                    "a copy, or save it again from Tiled");
    }
    return size / sizeof *part->cells;
}

static void decode(rp_compiler *compiler, const xmlNode *data, chunk *part) {
    rp_xml *xml = &compiler->xml;
    int encoding = rp_xml_choice(xml, data, "encoding", "xml, csv, base64");
    int compression = rp_xml_choice(xml, data, "compression", "none, zlib, gzip, zstd");
    size_t wanted = (size_t)part->columns * (size_t)part->rows;
    if (!rp_spend_cells(compiler, part->node, (int64_t)wanted)) return;
    part->cells = rp_allocate(wanted + 1, sizeof *part->cells);
    size_t count = encoding == BASE64 ? decode_base64(xml, part, wanted, compression)
                                      : decode_csv(xml, part, wanted);
    // An infinite map's empty layer has no chunks and no cells.
    if (count == wanted || (compiler->infinite && !count && part->node == data)) return;
    rp_xml_fail(xml, part->node,
                "there are %zu cells here, but %d by %d takes %zu; correct the data or the size",
                count, part->columns, part->rows, wanted);
}

static void resolve_tiles(rp_compiler *compiler, const chunk *part, survey *found) {
    const rp_tileset_use *uses = RP_ITEMS(rp_tileset_use, &compiler->uses);
    uint32_t *cell = part->cells, last_gid = 0, tile = 0;
    for (int32_t row = part->row; row < part->row + part->rows; row++) {
        for (int32_t column = part->column; column < part->column + part->columns; column++) {
            uint32_t gid = rp_gid_number(*cell);
            if (gid && gid != last_gid) {
                int tileset = rp_resolve_gid(
                    compiler, uses, RP_LENGTH(rp_tileset_use, &compiler->uses), gid, &tile);
                if (tileset < 0) {
                    rp_xml_fail_below(&compiler->xml, part->node,
                                      line_of_cell(part, (size_t)(cell - part->cells)),
                                      "tile %u at column %d, row %d is in no tileset; erase it in "
                                      "Tiled, or add its tileset",
                                      gid, column, row);
                    return;
                }
                last_gid = gid;
                found->mixed |= found->tileset >= 0 && found->tileset != tileset;
                found->tileset = tileset;
                found->animated |= RP_ITEMS(rp_tile_traits, &compiler->traits)[tile].animated;
                found->lowest_tile = (uint32_t)rp_min(found->lowest_tile, tile);
                found->highest_tile = (uint32_t)rp_max(found->highest_tile, tile);
            }
            *cell = gid ? (uint32_t)rp_gid_flips(*cell) << 16 | (tile + 1) : 0;
            cell++;
            if (!gid) continue;
            found->left = (int32_t)rp_min(found->left, column);
            found->right = (int32_t)rp_max(found->right, column);
            found->top = (int32_t)rp_min(found->top, row);
            found->bottom = (int32_t)rp_max(found->bottom, row);
        }
    }
}

static void choose_numbering(rp_compiler *compiler, const xmlNode *node, const survey *found,
                             rp_layer *layer) {
    const rp_level_tileset *set = &RP_ITEMS(rp_level_tileset, &compiler->tilesets)[found->tileset];
    bool whole = !found->mixed && !found->animated && !set->offset_x && !set->offset_y &&
                 set->tile_width == compiler->level.tile_width &&
                 set->tile_height == compiler->level.tile_height &&
                 found->highest_tile - set->first_tile < RP_TILE_NUMBER_MASK;
    layer->tileset = whole ? found->tileset : -1;
    layer->first_tile = whole ? set->first_tile : found->lowest_tile;
    if (found->highest_tile - layer->first_tile < RP_TILE_NUMBER_MASK) return;
    rp_xml_fail(&compiler->xml, node,
                "a layer's tiles must be within %d of each other in the tilesets; move some to "
                "another layer",
                RP_TILE_NUMBER_MASK);
}

static void pack(const chunk *part, const rp_layer *layer, uint16_t *cells) {
    const uint32_t *cell = part->cells;
    for (int32_t y = part->row - layer->row; y < part->row - layer->row + part->rows; y++) {
        for (int32_t i = 0, x = part->column - layer->column; i < part->columns; i++, cell++) {
            if (!*cell) continue;
            cells[y * layer->columns + x + i] =
                (uint16_t)(rp_gid_flips(*cell) | (rp_gid_number(*cell) - layer->first_tile));
        }
    }
}

static void list_chunks(rp_compiler *compiler, const xmlNode *node, const xmlNode *data,
                        rp_buffer *chunks) {
    const int far = MAX_CHUNK_POSITION;
    rp_xml *xml = &compiler->xml;
    int most = compiler->infinite ? INT32_MAX : RP_TILED_MAX_SIDE;
    chunk part = {.node = data};
    part.columns = (int32_t)rp_xml_integer(xml, node, "width", 0, most, compiler->level.columns);
    part.rows = (int32_t)rp_xml_integer(xml, node, "height", 0, most, compiler->level.rows);
    if (!rp_xml_child(data, "chunk")) rp_buffer_append(chunks, &part, sizeof part);
    RP_XML_EACH(each, data, "chunk") {
        part.node = each;
        part.column = (int32_t)rp_xml_integer(xml, each, "x", -far, far, 0);
        part.row = (int32_t)rp_xml_integer(xml, each, "y", -far, far, 0);
        part.columns = (int32_t)rp_xml_integer(xml, each, "width", 1, RP_TILED_MAX_SIDE, 0);
        part.rows = (int32_t)rp_xml_integer(xml, each, "height", 1, RP_TILED_MAX_SIDE, 0);
        rp_buffer_append(chunks, &part, sizeof part);
    }
}

void rp_read_cells(rp_compiler *compiler, const xmlNode *node, rp_layer *layer) {
    rp_xml *xml = &compiler->xml;
    const xmlNode *data = rp_xml_child(node, "data");
    if (!data) {
        rp_xml_fail(xml, node, "this layer has no <data>; save the map again from Tiled");
        return;
    }
    rp_buffer list = {0};
    list_chunks(compiler, node, data, &list);
    chunk *chunks = RP_ITEMS(chunk, &list);
    int count = RP_LENGTH(chunk, &list);
    survey found = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN, UINT32_MAX, 0, -1};
    for (int i = 0; i < count && !xml->failed; i++) {
        decode(compiler, data, &chunks[i]);
        if (!xml->failed) resolve_tiles(compiler, &chunks[i], &found);
    }
    if (found.tileset >= 0 && !xml->failed) {
        layer->column = found.left;
        layer->row = found.top;
        layer->columns = found.right - found.left + 1;
        layer->rows = found.bottom - found.top + 1;
        int64_t area = (int64_t)layer->columns * layer->rows;
        choose_numbering(compiler, node, &found, layer);
        if (count > 1) rp_spend_cells(compiler, node, area); // Chunks can lie far apart.
        layer->cells = rp_add_items(compiler, NULL, (size_t)area, sizeof(uint16_t));
        for (int i = 0; i < count && !xml->failed; i++) {
            pack(&chunks[i], layer, (void *)(compiler->out->data + layer->cells.offset));
        }
    }
    for (int i = 0; i < count; i++) free(chunks[i].cells);
    rp_buffer_free(&list);
}
