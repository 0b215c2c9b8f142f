#include "tiled/tiled.h"

#include "kit/layers.h"
#include "paint/offscreen.h"
#include "sys/file.h"

#include <math.h>
#include <png.h>

enum { MAX_SIDE = 16384, MAX_AREA = 1 << 26, BAND_ROWS = 128 };

static const rp_color outline = 0xffd24aff;

static void draw_path(rp_scene *scene, const rp_level *level, const rp_object *object) {
    const rp_level_point *points = RP_LEVEL_ITEMS(rp_level_point, level, object->points);
    rp_vec2 *corners = rp_allocate(object->points.count + 1, sizeof *corners);
    for (uint32_t i = 0; i < object->points.count; i++) {
        corners[i] = (rp_vec2){rp_fixed_to_float(points[i].x), rp_fixed_to_float(points[i].y)};
    }
    rp_element *path = rp_draw_path(scene, corners, (int)object->points.count, outline);
    path->stroke = 1;
    path->closed = object->shape == RP_SHAPE_POLYGON;
    free(corners);
}

static void draw_outline(rp_scene *scene, const rp_level *level, const rp_object *object) {
    float width = rp_fixed_to_float(object->box.width);
    float height = rp_fixed_to_float(object->box.height);
    rp_begin_group(scene, rp_fixed_to_float(object->box.x), rp_fixed_to_float(object->box.y))
        ->rotation = rp_fixed_to_float(object->rotation) * (float)M_PI / 180;
    if (object->points.count) {
        draw_path(scene, level, object);
    } else if (object->shape == RP_SHAPE_TEXT) {
        const rp_property *words = rp_find_property(level, &object->tags, "text");
        rp_draw_text(scene, 0, 8, 14, outline, "%s", rp_level_text(level, words->text));
    } else if (width == 0 && height == 0) {
        rp_draw_circle(scene, 0, 0, 3, outline);
    } else if (object->shape == RP_SHAPE_ELLIPSE) {
        rp_draw_ellipse(scene, width / 2, height / 2, width, height, outline)->stroke = 1;
    } else {
        rp_draw_rect(scene, 0, 0, width, height, outline)->stroke = 1;
    }
    rp_end_group(scene);
}

/// Draws the objects that a game would, or that it would not show at all.
static void draw_entities(rp_scene *scene, const rp_scenery *scenery, const rp_layer *layer) {
    rp_begin_group(scene, 0, 0)->color = layer->tint;
    for (uint32_t i = 0; layer->visible && i < layer->object_count; i++) {
        const rp_object *object = rp_level_object(scenery->level, layer->first_object + i);
        if (!object->visible || object->scenery) continue;
        if (object->shape == RP_SHAPE_TILE) {
            rp_draw_tile_object(scene, scenery, object);
        } else {
            draw_outline(scene, scenery->level, object);
        }
    }
    rp_end_group(scene);
}

/// The map, and as much around it as its tile layers are offset.
static rp_rect extent(const rp_level *level) {
    float left = 0, top = 0, right = 0, bottom = 0;
    for (uint32_t z = 0; z < level->layers.count; z++) {
        const rp_layer *layer = rp_level_layer(level, z);
        if (layer->kind != RP_LAYER_TILES) continue;
        left = fminf(left, floorf(rp_fixed_to_float(layer->offset_x)));
        top = fminf(top, floorf(rp_fixed_to_float(layer->offset_y)));
        right = fmaxf(right, ceilf(rp_fixed_to_float(layer->offset_x)));
        bottom = fmaxf(bottom, ceilf(rp_fixed_to_float(layer->offset_y)));
    }
    return (rp_rect){left, top, level->columns * level->tile_width + right - left,
                     level->rows * level->tile_height + bottom - top};
}

static void draw(const rp_sight *sight, const rp_scenery *scenery) {
    rp_rect seen = sight->visible;
    float zoom = sight->zoom;
    rp_begin_group(sight->scene, -seen.x * zoom, -seen.y * zoom)->scale = (rp_vec2){zoom, zoom};
    rp_draw_rect(sight->scene, seen.x, seen.y, seen.width, seen.height, scenery->level->background);
    for (uint32_t z = 0; z < scenery->level->layers.count; z++) {
        rp_draw_layer(sight, scenery, z);
        draw_entities(sight->scene, scenery, rp_level_layer(scenery->level, z));
    }
}

static void append_to_buffer(png_struct *writer, png_byte *bytes, size_t size) {
    rp_buffer_append(png_get_io_ptr(writer), bytes, size);
}

/// Paints and encodes a band at a time, so that the whole picture is never in memory.
static void encode(rp_buffer *file, rp_offscreen *band, const rp_scenery *scenery, rp_rect whole,
                   float shrink) {
    const int width = band->surface->w, height = (int)ceilf(whole.height / shrink);
    png_struct *writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(writer);
    png_set_write_fn(writer, file, append_to_buffer, NULL);
    png_set_IHDR(writer, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Tiles repeat exactly, so filters and a harder search gain little.
    png_set_filter(writer, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
    png_set_compression_level(writer, 2);
    png_write_info(writer, info);
    png_set_bgr(writer);
    png_set_filler(writer, 0, PNG_FILLER_AFTER);

    rp_picture *picture = rp_picture_create();
    for (int top = 0; top < height; top += BAND_ROWS) {
        rp_rect seen = {whole.x, whole.y + top * shrink, whole.width, BAND_ROWS * shrink};
        draw(&(rp_sight){rp_picture_begin(picture, width, BAND_ROWS), NULL, seen, 1 / shrink},
             scenery);
        rp_picture_end(picture);
        const uint8_t *pixels = rp_offscreen_paint(band, picture).data;
        for (int row = 0; row < rp_min(BAND_ROWS, height - top); row++) {
            png_write_row(writer, pixels + row * band->surface->pitch);
        }
    }
    rp_picture_destroy(picture);
    png_write_end(writer, info);
    png_destroy_write_struct(&writer, &info);
}

/// A copy, for free(), with each layer where Tiled shows it when parallax is turned off.
static rp_level *flattened(const rp_buffer *bytes) {
    rp_level *level = rp_duplicate(bytes->data, bytes->size);
    for (uint32_t z = 0; z < level->layers.count; z++) {
        rp_layer *layer = (rp_layer *)rp_level_layer(level, z);
        layer->parallax_x = layer->parallax_y = (rp_parallax){1, 1};
    }
    return level;
}

bool rp_tiled_preview(rp_tiled *map, const char *path, rp_error *error) {
    rp_level *level = flattened(&map->level);
    rp_asset assets[RP_MAX_LEVEL_IMAGES];
    rp_scenery scenery = {.level = level};
    for (int i = 0; i < RP_LENGTH(rp_tiled_image, &map->images); i++) {
        const rp_tiled_image *image = &RP_ITEMS(rp_tiled_image, &map->images)[i];
        assets[i] = (rp_asset){image->name,  RP_ASSET_IMAGE, i, image->png.data, image->png.size,
                               image->width, image->height};
        scenery.images[i] = &assets[i];
    }
    rp_rect whole = extent(level);
    float shrink = 1;
    while (fmaxf(whole.width, whole.height) / shrink > MAX_SIDE ||
           whole.width * whole.height / (shrink * shrink) > MAX_AREA) {
        shrink *= 2;
    }
    if (shrink > 1) {
        rp_buffer_print(&map->warnings, "%s is drawn at 1/%.0f of the map's size\n", path, shrink);
    }

    rp_offscreen band;
    rp_buffer file = {0};
    bool saved = rp_offscreen_open(&band, (int)ceilf(whole.width / shrink), BAND_ROWS, error);
    if (saved) encode(&file, &band, &scenery, whole, shrink);
    saved = saved && rp_file_write(path, rp_buffer_bytes(&file), RP_FILE_ORDINARY, error);
    rp_buffer_free(&file);
    rp_offscreen_close(&band);
    free(level);
    return saved;
}
