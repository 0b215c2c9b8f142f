// Tiled maps that tests write, in a scratch folder.
#pragma once

#include "kit/level.h"
#include "support/testing.h"
#include "tiled/tiled.h"

/// Four tiles of 4 by 4 in a row, from "tiles.png".
#define TILES_INSIDE "tilewidth='4' tileheight='4'><image source='tiles.png'/>"
#define TILES "<tileset firstgid='1' " TILES_INSIDE "</tileset>"
/// Opens a map of 3 by 2 such tiles. Add attributes, then ">".
#define MAP "<map orientation='orthogonal' width='3' height='2' tilewidth='4' tileheight='4' "
#define CSV(cells) "<data encoding='csv'>" cells "</data>"

/// For cmocka's group: moves into a new folder that has "tiles.png" and the folder "sets".
int enter_scratch(void **state);
int leave_scratch(void **state);

/// No two pixels of an image that write_image() made have the same colour.
rp_color image_color(int x, int y);
void write_image(const char *path, int width, int height);
void write_text(const char *path, const char *text);

/// Writes "map.tmx" and compiles it. The level and `compiled` last until the next call.
const rp_level *compile(const char *text);
extern rp_tiled compiled;
/// The same for a map that must be refused. Returns the message.
const char *refusal(const char *text);

typedef enum packing { PACK_NONE, PACK_ZLIB, PACK_GZIP, PACK_ZSTD } packing;
/// Appends a `<data>` in base64.
void print_base64(rp_buffer *text, const uint32_t *gids, size_t count, packing how);
