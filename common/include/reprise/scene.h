// A picture as data. The desktop and the browser both paint it.
//
// Each rp_draw_ call adds one element on top of the earlier ones and returns it, to be adjusted
// before the next call:
//
//     rp_draw_rect(scene, 10, 10, 80, 20, 0xff8800ff)->rotation = 0.3f;
#pragma once

#include "asset.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/// 0xRRGGBBAA.
typedef uint32_t rp_color;

typedef struct rp_vec2 {
    float x, y;
} rp_vec2;

typedef struct rp_rect {
    float x, y, width, height;
} rp_rect;

typedef enum rp_align { RP_ALIGN_LEFT, RP_ALIGN_CENTER, RP_ALIGN_RIGHT } rp_align;

/// An image sliced into tiles, which are numbered from 0, row by row.
typedef struct rp_tileset {
    const rp_asset *image;
    int tile_width, tile_height;
    int margin, spacing;
} rp_tileset;

/// A tile map's cell is 0 for nothing, or a tile's number plus 1, with any of these flips.
/// The diagonal flip comes first.
enum {
    RP_TILE_FLIP_X = 0x8000,
    RP_TILE_FLIP_Y = 0x4000,
    RP_TILE_FLIP_DIAGONAL = 0x2000,
    RP_TILE_NUMBER_MASK = 0x1fff,
};

typedef struct rp_tile_grid {
    const uint16_t *cells; ///< Row by row.
    int columns, rows;
} rp_tile_grid;

typedef enum rp_element_kind {
    RP_ELEMENT_GROUP,
    RP_ELEMENT_GROUP_END,
    RP_ELEMENT_RECT,
    RP_ELEMENT_ELLIPSE,
    RP_ELEMENT_PATH,
    RP_ELEMENT_TEXT,
    RP_ELEMENT_IMAGE,
    RP_ELEMENT_TILE_MAP,
    RP_ELEMENT_POINTER_AREA,
} rp_element_kind;

/// May grow, so change one field by field and never assign a whole one.
typedef struct rp_element {
    rp_element_kind kind;

    // Placement, for every kind. An element is scaled and turned about `pivot`, then moved.
    rp_vec2 position;
    rp_vec2 scale;  ///< (1, 1) at first. A negative side mirrors.
    float rotation; ///< Radians, clockwise.
    rp_vec2 pivot;  ///< Relative to `position`.
    rp_vec2 size;   ///< Of a rectangle, an ellipse, an image or a group's clip.
    rp_color color; ///< Tints an image or a tile map, and all that a group holds.

    float stroke; ///< Shapes: the outline's width, or 0 to fill.
    float radius; ///< Rectangle: rounds the corners.
    bool closed;  ///< Stroked path: joins its ends.
    bool clip;    ///< Group: hides what is outside `size`. A turned group clips to its bounds.
    bool smooth;  ///< Image: filters when scaled, which may blend in the pixels around `source`.

    const rp_vec2 *points; ///< Path.
    int point_count;

    const char *text; ///< One line of UTF-8. `position` is on the line's middle.
    float font_size;
    rp_align align;
    const rp_asset *font; ///< NULL for the built-in one.

    const rp_asset *image;
    rp_rect source; ///< The pixels of an image or a tile map to show.
    rp_tileset tileset;
    rp_tile_grid grid;
} rp_element;

/// Belongs to the host. Use it through the functions below. May grow.
typedef struct rp_scene {
    /// A new element: white, unscaled, and otherwise zero. Valid until the next one is added.
    rp_element *(*add)(struct rp_scene *scene, rp_element_kind kind);
    /// Copies bytes to where they last as long as the newest element.
    const void *(*keep)(struct rp_scene *scene, const void *bytes, size_t size);
} rp_scene;

/// `color` with its alpha multiplied by `opacity`, from 0 to 1.
static inline rp_color rp_fade(rp_color color, float opacity) {
    float bounded = opacity > 1 ? 1 : opacity > 0 ? opacity : 0;
    return (color & 0xffffff00U) | (rp_color)((float)(color & 0xffU) * bounded);
}

static inline rp_element *rp_add_element(rp_scene *scene, rp_element_kind kind, float x, float y,
                                         float width, float height, rp_color color) {
    rp_element *element = scene->add(scene, kind);
    element->position.x = x;
    element->position.y = y;
    element->size.x = width;
    element->size.y = height;
    element->color = color;
    return element;
}

/// What is drawn until the matching rp_end_group() is placed relative to this group.
static inline rp_element *rp_begin_group(rp_scene *scene, float x, float y) {
    return rp_add_element(scene, RP_ELEMENT_GROUP, x, y, 0, 0, 0xffffffff);
}

/// Begins a group that shows only what is inside the rectangle.
static inline rp_element *rp_begin_clip(rp_scene *scene, float x, float y, float width,
                                        float height) {
    rp_element *group = rp_add_element(scene, RP_ELEMENT_GROUP, x, y, width, height, 0xffffffff);
    group->clip = true;
    return group;
}

/// Begins a clipped group `width` by `height` units large, scaled to fit and centred in `area`.
static inline rp_element *rp_begin_fitted(rp_scene *scene, rp_rect area, float width,
                                          float height) {
    float across = area.width / width, down = area.height / height;
    float zoom = across < down ? across : down;
    rp_element *group = rp_begin_clip(scene, area.x + (area.width - width * zoom) / 2,
                                      area.y + (area.height - height * zoom) / 2, width, height);
    group->scale.x = group->scale.y = zoom;
    return group;
}

static inline void rp_end_group(rp_scene *scene) {
    scene->add(scene, RP_ELEMENT_GROUP_END);
}

static inline rp_element *rp_draw_rect(rp_scene *scene, float x, float y, float width, float height,
                                       rp_color color) {
    return rp_add_element(scene, RP_ELEMENT_RECT, x, y, width, height, color);
}

/// Centred on (x, y).
static inline rp_element *rp_draw_ellipse(rp_scene *scene, float x, float y, float width,
                                          float height, rp_color color) {
    return rp_add_element(scene, RP_ELEMENT_ELLIPSE, x, y, width, height, color);
}

static inline rp_element *rp_draw_circle(rp_scene *scene, float x, float y, float radius,
                                         rp_color color) {
    return rp_draw_ellipse(scene, x, y, 2 * radius, 2 * radius, color);
}

/// A dot one unit square, centred on (x, y).
static inline rp_element *rp_draw_point(rp_scene *scene, float x, float y, rp_color color) {
    return rp_draw_rect(scene, x - 0.5F, y - 0.5F, 1, 1, color);
}

/// A filled polygon, which may be concave. Set `stroke` to draw the line through it instead,
/// with round corners and ends.
static inline rp_element *rp_draw_path(rp_scene *scene, const rp_vec2 *points, int count,
                                       rp_color color) {
    rp_element *path = rp_add_element(scene, RP_ELEMENT_PATH, 0, 0, 0, 0, color);
    path->points = (const rp_vec2 *)scene->keep(scene, points, (size_t)count * sizeof *points);
    path->point_count = count;
    return path;
}

static inline rp_element *rp_draw_line(rp_scene *scene, float x1, float y1, float x2, float y2,
                                       float width, rp_color color) {
    const rp_vec2 ends[] = {{x1, y1}, {x2, y2}};
    rp_element *line = rp_draw_path(scene, ends, 2, color);
    line->stroke = width;
    return line;
}

/// Formats as printf does, up to 255 bytes. Pass a player's name as an argument of "%s".
__attribute__((format(printf, 6, 7))) static inline rp_element *
rp_draw_text(rp_scene *scene, float x, float y, float size, rp_color color, const char *format,
             ...) {
    char text[256] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rp_element *label = rp_add_element(scene, RP_ELEMENT_TEXT, x, y, 0, 0, color);
    label->text = (const char *)scene->keep(scene, text, sizeof text);
    label->font_size = size;
    return label;
}

/// The `source` pixels of an image, one unit to a pixel. Change `size` to stretch them.
static inline rp_element *rp_draw_image_part(rp_scene *scene, const rp_asset *image, rp_rect source,
                                             float x, float y) {
    rp_element *part =
        rp_add_element(scene, RP_ELEMENT_IMAGE, x, y, source.width, source.height, 0xffffffff);
    part->image = image;
    part->source = source;
    return part;
}

static inline rp_element *rp_draw_image(rp_scene *scene, const rp_asset *image, float x, float y) {
    rp_rect whole = {0, 0, (float)image->width, (float)image->height};
    return rp_draw_image_part(scene, image, whole, x, y);
}

/// Where a tile is in its tileset's image.
static inline rp_rect rp_tile_source(const rp_tileset *tiles, int tile) {
    int across = tiles->tile_width + tiles->spacing, down = tiles->tile_height + tiles->spacing;
    int columns = ((int)tiles->image->width - tiles->margin + tiles->spacing) / across;
    int row = columns > 0 ? tile / columns : 0;
    rp_rect source = {(float)(tiles->margin + (tile - row * columns) * across),
                      (float)(tiles->margin + row * down), (float)tiles->tile_width,
                      (float)tiles->tile_height};
    return source;
}

/// One frame of a sheet, with its top left at (x, y). It turns and mirrors about its centre.
static inline rp_element *rp_draw_sprite(rp_scene *scene, const rp_tileset *sheet, int frame,
                                         float x, float y) {
    rp_element *sprite =
        rp_draw_image_part(scene, sheet->image, rp_tile_source(sheet, frame), x, y);
    sprite->pivot.x = sprite->size.x / 2;
    sprite->pivot.y = sprite->size.y / 2;
    return sprite;
}

/// Exactly the pixels of the map that are inside `visible`, with that rectangle's top left at
/// (x, y). Only those tiles are drawn, however large the map.
static inline rp_element *rp_draw_tile_map(rp_scene *scene, const rp_tileset *tiles,
                                           rp_tile_grid grid, rp_rect visible, float x, float y) {
    rp_element *map =
        rp_add_element(scene, RP_ELEMENT_TILE_MAP, x, y, visible.width, visible.height, 0xffffffff);
    map->tileset = *tiles;
    map->source = visible;
    // Copies the visible rows, as the cells may be on the caller's stack.
    float first = visible.y / (float)tiles->tile_height;
    float last = (visible.y + visible.height) / (float)tiles->tile_height;
    if (!(first < (float)grid.rows && last >= first && last > 0) || grid.columns <= 0) return map;
    int skipped = first > 0 ? (int)first : 0;
    map->source.y -= (float)skipped * (float)tiles->tile_height;
    map->grid.columns = grid.columns;
    map->grid.rows = (last < (float)grid.rows ? (int)last + 1 : grid.rows) - skipped;
    size_t row_size = (size_t)grid.columns * sizeof *grid.cells;
    map->grid.cells = (const uint16_t *)scene->keep(
        scene, grid.cells + (size_t)skipped * (size_t)grid.columns, map->grid.rows * row_size);
    return map;
}

/// Draws nothing: says where the grid of the viewer's pointer control lies.
static inline rp_element *rp_pointer_area(rp_scene *scene, float x, float y, float width,
                                          float height) {
    return rp_add_element(scene, RP_ELEMENT_POINTER_AREA, x, y, width, height, 0);
}
