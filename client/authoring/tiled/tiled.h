// Compiles a map that Tiled saved into a level, which kit/level.h describes.
#pragma once

#include "core/error.h"
#include "core/memory.h"

enum { RP_IMAGE_NAME_SIZE = 256 };

/// An image that a level uses, as a PNG with its colour key turned into transparency.
typedef struct rp_tiled_image {
    char name[RP_IMAGE_NAME_SIZE]; ///< What the level calls it: its file's name, ending in .png.
    rp_buffer png;
    int width, height;
    bool converted; ///< It differs from the file that the map names.
} rp_tiled_image;

typedef struct rp_tiled {
    rp_buffer level;
    rp_buffer images;   ///< Of rp_tiled_image, in the level's order.
    rp_buffer sources;  ///< The full path of each file that was read, each ending in a newline.
    rp_buffer warnings; ///< A line, with file and line number, for all that the level leaves out.
} rp_tiled;

/// The error starts with a file and a line. Free `map` either way.
bool rp_tiled_compile(rp_tiled *map, const char *path, rp_error *error);
void rp_tiled_free(rp_tiled *map);

/// Draws the whole of a compiled map, without parallax and with its objects outlined, to a PNG.
/// A very large one is scaled down, with a warning.
bool rp_tiled_preview(rp_tiled *map, const char *path, rp_error *error);
