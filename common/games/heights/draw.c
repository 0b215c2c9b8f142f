// Shares the viewport out into panes.
#include "draw.h"

#include <math.h>

enum { WALL_SHOWN = 20, SMALLEST_PANE = 170, PANE_GAP = 2 };

typedef struct pane_grid {
    int columns, rows;
    float side; ///< Of the square that fits in each pane.
} pane_grid;

static pane_grid roomiest_grid(const rp_view *view, int count) {
    pane_grid best = {1, count, 0};
    for (int columns = 1; columns <= count; columns++) {
        int rows = (count + columns - 1) / columns;
        float side = fminf(view->width / columns, view->height / rows);
        if (side > best.side) best = (pane_grid){columns, rows, side};
    }
    return best;
}

/// A last row that is short has wider panes.
static rp_rect pane_area(const rp_view *view, pane_grid grid, int index, int count) {
    int row = index / grid.columns, in_row = (int)rp_min(grid.columns, count - row * grid.columns);
    float width = (view->width + PANE_GAP) / in_row;
    float height = (view->height + PANE_GAP) / grid.rows;
    return (rp_rect){(float)(index % grid.columns) * width, row * height, width - PANE_GAP,
                     height - PANE_GAP};
}

/// Begins two groups. Spare width goes to the walls, and spare height shows more of the tower.
static pane begin_pane(const rp_view *view, rp_scene *scene, rp_rect area, int seat) {
    const heights *world = view->state;
    float zoom = fminf(area.width / (TOWER_WIDTH + 2 * WALL_SHOWN), area.height / VIEW_HEIGHT);
    float width = area.width / zoom, height = area.height / zoom;
    rp_begin_clip(scene, area.x, area.y, area.width, area.height);
    rp_begin_group(scene, (area.width - TOWER_WIDTH * zoom) / 2, area.height)->scale =
        (rp_vec2){zoom, zoom};
    return (pane){world,
                  view,
                  scene,
                  seat,
                  .bounds = {(TOWER_WIDTH - width) / 2, -height, width, height},
                  .scroll = rp_smooth(view, &world->climbers[seat].scroll, RP_FIXED(VIEW_HEIGHT)),
                  .text_size = fminf(fmaxf(12 / zoom, 24), 56)};
}

static void draw_pane(const pane *on, bool alone) {
    draw_tower(on);
    rp_begin_group(on->scene, 0, 0)->color = rp_fade(0xffffffff, 0.55F);
    for (int seat = 0; seat < on->world->climber_count; seat++) {
        if (seat != on->seat) draw_climber(on, on->view, seat);
    }
    rp_end_group(on->scene);
    draw_climber(on, on->view, on->seat);
    draw_hud(on, alone);
}

void heights_draw(const void *state, const rp_view *view, rp_scene *scene) {
    (void)state;
    const rp_view *camera = view->ghost_under ? view->ghost_under : view;
    const heights *world = camera->state;
    int count = camera->follow == RP_FOLLOW_ALL ? world->climber_count : 1;
    if (camera->role != RP_ROLE_PLAYER && roomiest_grid(camera, count).side < SMALLEST_PANE) {
        count = 1;
    }
    const pane_grid grid = roomiest_grid(camera, count);
    if (!view->ghost_under) rp_draw_rect(scene, 0, 0, view->width, view->height, 0x000000ff);
    if (grid.side <= PANE_GAP) return;

    for (int i = 0; i < count; i++) {
        int seat = count > 1 ? i : seat_on_show(world, camera->follow);
        pane on = begin_pane(camera, scene, pane_area(camera, grid, i, count), seat);
        if (view->ghost_under) {
            draw_climber(&on, view, (int)rp_max(view->follow, 0));
        } else {
            draw_pane(&on, count == 1);
        }
        rp_end_group(scene);
        rp_end_group(scene);
    }
}
