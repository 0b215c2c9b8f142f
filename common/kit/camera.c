#include "camera.h"

#include <math.h>

rp_vec2 rp_camera_focus(const rp_view *view, const rp_camera *camera) {
    const rp_fixed cut = RP_FIXED(256);
    return (rp_vec2){rp_fixed_to_float(rp_smooth(view, &camera->x, cut)),
                     rp_fixed_to_float(rp_smooth(view, &camera->y, cut))};
}

/// Starts on a whole unit of the viewport, or the tiles' pixels would shimmer as they scroll.
static float first_visible(float focus, float shown, float whole, float zoom) {
    float start =
        shown >= whole ? (whole - shown) / 2 : fminf(fmaxf(focus - shown / 2, 0), whole - shown);
    return floorf(start * zoom) / zoom;
}

rp_sight rp_begin_sight(rp_scene *scene, const rp_view *view, const rp_level *level, rp_vec2 focus,
                        rp_rect area, float zoom) {
    rp_rect visible = {.width = area.width / zoom, .height = area.height / zoom};
    visible.x = first_visible(focus.x, visible.width, level->columns * level->tile_width, zoom);
    visible.y = first_visible(focus.y, visible.height, level->rows * level->tile_height, zoom);
    rp_begin_clip(scene, area.x, area.y, area.width, area.height);
    rp_begin_group(scene, -visible.x * zoom, -visible.y * zoom)->scale = (rp_vec2){zoom, zoom};
    return (rp_sight){scene, view, visible, zoom};
}

void rp_end_sight(const rp_sight *sight) {
    rp_end_group(sight->scene);
    rp_end_group(sight->scene);
}

bool rp_in_sight(const rp_sight *sight, rp_vec2 point, float reach) {
    rp_rect visible = sight->visible;
    return point.x > visible.x - reach && point.x < visible.x + visible.width + reach &&
           point.y > visible.y - reach && point.y < visible.y + visible.height + reach;
}

rp_rect rp_split_screen(rp_rect area, int count, int index, float gap, float aspect) {
    int columns = 1, rows = count;
    float best = 0;
    for (int across = 1; across <= count; across++) {
        int down = (count + across - 1) / across;
        float fit = fminf(area.width / across / aspect, area.height / down);
        if (fit <= best) continue;
        best = fit;
        columns = across;
        rows = down;
    }
    int row = index / columns, column = index % columns;
    int in_row = (int)rp_min(columns, count - row * columns); // The last row spreads out.
    float across = (area.width + gap) / in_row, down = (area.height + gap) / rows;
    float left = floorf(column * across), top = floorf(row * down);
    return (rp_rect){area.x + left, area.y + top, floorf((column + 1) * across) - left - gap,
                     floorf((row + 1) * down) - top - gap};
}
