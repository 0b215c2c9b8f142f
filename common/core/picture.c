// Each element is flattened when the next is added, so the scene is never stored as a tree.
#include "core/picture.h"

#include "core/contour.h"

#include <math.h>
#include <string.h>

/// Puts the middle of a capital letter on a text's position.
static const float baseline_drop = 0.36F;

/// What an element inherits from its groups, or, with its own part added, what it is drawn with.
typedef struct context {
    rp_transform transform;
    rp_box clip;
    rp_color tint;
} context;

struct rp_picture {
    rp_scene scene; ///< First, so that a scene is its picture.
    rp_element newest;
    bool has_newest;
    rp_buffer kept;   ///< Of void *: what `newest` points to.
    rp_buffer groups; ///< Of context; the first is the viewport.
    rp_buffer points; ///< Of rp_vec2: the shape being flattened.

    rp_buffer primitives;
    rp_box painter_clip;
    rp_transform to_pointer_area;
    rp_vec2 pointer_size;
};

static rp_color multiply_colors(rp_color a, rp_color b) {
    rp_color product = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        product |= ((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255 << shift;
    }
    return product;
}

static void *append(rp_picture *picture, rp_primitive_kind kind, size_t size, rp_color color) {
    size = (size + 7) / 8 * 8;
    rp_primitive *head = memset(rp_buffer_extend(&picture->primitives, size), 0, size);
    *head = (rp_primitive){kind, (uint32_t)size, color};
    return head;
}

static bool same_box(rp_box a, rp_box b) {
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

/// Appends a primitive that lies within `bounds`, or returns NULL if none of it would be seen.
static void *add_primitive(rp_picture *picture, const context *at, rp_box bounds,
                           rp_primitive_kind kind, size_t size) {
    if (!(at->tint & 0xff) || rp_box_is_empty(rp_box_intersect(bounds, at->clip))) return NULL;
    if (!same_box(at->clip, picture->painter_clip)) {
        rp_box_primitive *clip = append(picture, RP_PRIMITIVE_CLIP, sizeof *clip, 0);
        clip->box = picture->painter_clip = at->clip;
    }
    return append(picture, kind, size, at->tint);
}

static rp_quad quad_of(const context *at, const rp_element *element) {
    return rp_transform_box(&at->transform, (rp_box){0, 0, element->size.x, element->size.y});
}

static void flatten_shape(rp_picture *picture, const context *at, const rp_element *shape) {
    bool plain = shape->kind == RP_ELEMENT_RECT && shape->stroke <= 0 && shape->radius <= 0;
    if (plain && rp_quad_is_upright(quad_of(at, shape))) {
        rp_box bounds = rp_box_intersect(rp_quad_bounds(quad_of(at, shape)), at->clip);
        rp_box_primitive *box = add_primitive(picture, at, bounds, RP_PRIMITIVE_BOX, sizeof *box);
        if (box) box->box = bounds;
        return;
    }
    rp_buffer *points = &picture->points;
    points->size = 0;
    int first = rp_trace_contours(points, shape, &at->transform);
    int count = RP_LENGTH(rp_vec2, points);
    if (count < 3) return;
    rp_polygon_primitive *polygon =
        add_primitive(picture, at, rp_points_bounds(RP_ITEMS(rp_vec2, points), count),
                      RP_PRIMITIVE_POLYGON, sizeof *polygon + points->size);
    if (!polygon) return;
    polygon->point_count = (uint32_t)count;
    polygon->second_contour = (uint32_t)first;
    memcpy(polygon->points, points->data, points->size);
}

static void flatten_text(rp_picture *picture, const context *at, const rp_element *label) {
    float size = label->font_size, baseline = size * baseline_drop;
    size_t length = label->text ? strlen(label->text) : 0;
    if (!length || !(size > 0)) return;
    float reach = 2 * size * (float)length; // No letter is wider than two ems for each byte.
    rp_box bounds = rp_quad_bounds(
        rp_transform_box(&at->transform, (rp_box){-reach, -2 * size, reach, 2 * size}));
    rp_text_primitive *text =
        add_primitive(picture, at, bounds, RP_PRIMITIVE_TEXT, sizeof *text + length + 1);
    if (!text) return;
    text->em = rp_transform_box(&at->transform, (rp_box){0, baseline, size, baseline + size});
    text->align = label->align <= RP_ALIGN_RIGHT ? label->align : RP_ALIGN_LEFT;
    text->font = label->font && label->font->kind == RP_ASSET_FONT ? label->font : NULL;
    text->font_index = text->font ? (int32_t)text->font->index : -1;
    text->length = (uint32_t)length;
    for (size_t i = 0; i < length; i++) {
        text->text[i] = (char)((uint8_t)label->text[i] < ' ' ? ' ' : label->text[i]);
    }
}

static rp_box box_of(rp_rect rect) {
    return (rp_box){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

/// The part of `source` that the image has; empty if it is no image.
static rp_box within_image(const rp_asset *image, rp_box source) {
    if (!image || rp_box_is_empty(source)) return (rp_box){0};
    return rp_box_intersect(source, (rp_box){0, 0, (float)image->width, (float)image->height});
}

static void add_image(rp_picture *picture, const context *at, const rp_asset *asset, rp_box source,
                      rp_quad quad, bool smooth) {
    if (rp_box_is_empty(source)) return;
    rp_image_primitive *image =
        add_primitive(picture, at, rp_quad_bounds(quad), RP_PRIMITIVE_IMAGE, sizeof *image);
    if (!image) return;
    image->quad = quad;
    image->source =
        (rp_rect){source.left, source.top, source.right - source.left, source.bottom - source.top};
    image->smooth = smooth;
    image->asset_index = asset->index;
    image->asset = asset;
}

/// Where `part` of an element's source lands, given that all of the source fills its size.
static rp_quad place_source(const context *at, const rp_element *element, rp_box part) {
    rp_rect source = element->source;
    float across = element->size.x / source.width, down = element->size.y / source.height;
    rp_box placed = {(part.left - source.x) * across, (part.top - source.y) * down,
                     (part.right - source.x) * across, (part.bottom - source.y) * down};
    return rp_transform_box(&at->transform, placed);
}

static void flatten_image(rp_picture *picture, const context *at, const rp_element *image) {
    rp_box source = within_image(image->image, box_of(image->source));
    add_image(picture, at, image->image, source, place_source(at, image, source), image->smooth);
}

/// Undoes a cell's flips: takes a part of the cell to the same part of its tile, as a share of
/// each side. `*shown` becomes where that lands, by the tile's own corners.
static rp_box unflip(uint16_t cell, rp_box part, rp_box *shown) {
    if (cell & RP_TILE_FLIP_X) {
        part = (rp_box){1 - part.right, part.top, 1 - part.left, part.bottom};
        *shown = (rp_box){shown->right, shown->top, shown->left, shown->bottom};
    }
    if (cell & RP_TILE_FLIP_Y) {
        part = (rp_box){part.left, 1 - part.bottom, part.right, 1 - part.top};
        *shown = (rp_box){shown->left, shown->bottom, shown->right, shown->top};
    }
    return cell & RP_TILE_FLIP_DIAGONAL ? (rp_box){part.top, part.left, part.bottom, part.right}
                                        : part;
}

static void flatten_tile(rp_picture *picture, const context *at, const rp_element *map, int column,
                         int row) {
    uint16_t cell = map->grid.cells[(size_t)row * map->grid.columns + column];
    if (!(cell & RP_TILE_NUMBER_MASK)) return;
    rp_rect tile = rp_tile_source(&map->tileset, (cell & RP_TILE_NUMBER_MASK) - 1);
    rp_rect whole = {column * tile.width, row * tile.height, tile.width, tile.height};
    rp_box shown = rp_box_intersect(box_of(whole), box_of(map->source));
    rp_box part = {(shown.left - whole.x) / tile.width, (shown.top - whole.y) / tile.height,
                   (shown.right - whole.x) / tile.width, (shown.bottom - whole.y) / tile.height};
    part = unflip(cell, part, &shown);
    rp_quad quad = place_source(at, map, shown);
    if (cell & RP_TILE_FLIP_DIAGONAL) quad = (rp_quad){quad.origin, quad.down, quad.across};
    rp_box source = {tile.x + part.left * tile.width, tile.y + part.top * tile.height,
                     tile.x + part.right * tile.width, tile.y + part.bottom * tile.height};
    const rp_asset *image = map->tileset.image;
    add_image(picture, at, image, within_image(image, source), quad, map->smooth);
}

static void flatten_tile_map(rp_picture *picture, const context *at, const rp_element *map) {
    const rp_tileset *tiles = &map->tileset;
    if (!tiles->image || tiles->tile_width < 1 || tiles->tile_height < 1 || tiles->spacing < 0) {
        return;
    }
    rp_box visible = box_of(map->source);
    rp_box cells = {visible.left / tiles->tile_width, visible.top / tiles->tile_height,
                    visible.right / tiles->tile_width, visible.bottom / tiles->tile_height};
    cells = rp_box_intersect(cells, (rp_box){0, 0, map->grid.columns, map->grid.rows});
    if (rp_box_is_empty(visible) || rp_box_is_empty(cells)) return;
    for (int row = (int)cells.top; (float)row < cells.bottom; row++) {
        for (int column = (int)cells.left; (float)column < cells.right; column++) {
            flatten_tile(picture, at, map, column, row);
        }
    }
}

static void flatten(rp_picture *picture, const rp_element *element) {
    int depth = RP_LENGTH(context, &picture->groups);
    const context *group = &RP_ITEMS(context, &picture->groups)[depth - 1];
    context at = {rp_transform_place(&group->transform, element), group->clip,
                  multiply_colors(group->tint, element->color)};
    switch (element->kind) {
    case RP_ELEMENT_GROUP:
        if (element->clip) {
            at.clip = rp_box_intersect(at.clip, rp_quad_bounds(quad_of(&at, element)));
        }
        rp_buffer_append(&picture->groups, &at, sizeof at);
        break;
    case RP_ELEMENT_GROUP_END:
        if (depth > 1) picture->groups.size -= sizeof at;
        break;
    case RP_ELEMENT_RECT:
    case RP_ELEMENT_ELLIPSE:
    case RP_ELEMENT_PATH: flatten_shape(picture, &at, element); break;
    case RP_ELEMENT_TEXT: flatten_text(picture, &at, element); break;
    case RP_ELEMENT_IMAGE: flatten_image(picture, &at, element); break;
    case RP_ELEMENT_TILE_MAP: flatten_tile_map(picture, &at, element); break;
    case RP_ELEMENT_POINTER_AREA:
        picture->to_pointer_area = rp_transform_inverse(&at.transform);
        picture->pointer_size = element->size;
        break;
    }
}

void rp_picture_end(rp_picture *picture) {
    if (picture->has_newest) flatten(picture, &picture->newest);
    picture->has_newest = false;
    for (int i = 0; i < RP_LENGTH(void *, &picture->kept); i++) {
        free(RP_ITEMS(void *, &picture->kept)[i]);
    }
    picture->kept.size = 0;
}

static rp_element *add_element(rp_scene *scene, rp_element_kind kind) {
    rp_picture *picture = (rp_picture *)scene;
    rp_picture_end(picture);
    picture->newest = (rp_element){.kind = kind, .scale = {1, 1}, .color = 0xffffffff};
    picture->has_newest = true;
    return &picture->newest;
}

static const void *keep(rp_scene *scene, const void *bytes, size_t size) {
    void *copy = rp_duplicate(bytes, size);
    rp_buffer_append(&((rp_picture *)scene)->kept, &copy, sizeof copy);
    return copy;
}

rp_picture *rp_picture_create(void) {
    rp_picture *picture = RP_NEW(rp_picture);
    picture->scene = (rp_scene){add_element, keep};
    return picture;
}

void rp_picture_destroy(rp_picture *picture) {
    if (!picture) return;
    rp_picture_end(picture);
    rp_buffer_free(&picture->kept);
    rp_buffer_free(&picture->groups);
    rp_buffer_free(&picture->points);
    rp_buffer_free(&picture->primitives);
    free(picture);
}

rp_scene *rp_picture_begin(rp_picture *picture, float width, float height) {
    rp_picture_end(picture);
    picture->groups.size = picture->primitives.size = 0;
    picture->painter_clip = (rp_box){0};
    picture->pointer_size = (rp_vec2){0};
    context viewport = {{{1, 0}, {0, 1}}, {0, 0, width, height}, 0xffffffff};
    rp_buffer_append(&picture->groups, &viewport, sizeof viewport);
    return &picture->scene;
}

rp_bytes rp_picture_primitives(const rp_picture *picture) {
    return rp_buffer_bytes(&picture->primitives);
}

int32_t rp_picture_pointer(const rp_picture *picture, const rp_control *pointer, rp_vec2 point) {
    rp_vec2 local = rp_transform_point(&picture->to_pointer_area, point.x, point.y);
    float column = local.x * pointer->columns / picture->pointer_size.x;
    float row = local.y * pointer->rows / picture->pointer_size.y;
    bool inside = column >= 0 && column < pointer->columns && row >= 0 && row < pointer->rows;
    return inside ? rp_pointer_value((int32_t)column, (int32_t)row) : 0;
}
