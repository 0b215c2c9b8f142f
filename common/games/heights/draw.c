// Shares the viewport out into panes.
#include "draw_parts.h"
#include "kit/camera.h"

#include <math.h>

enum { WALL_SHOWN = 20, SMALLEST_PANE = 170, PANE_GAP = 2 };

static rp_rect pane_area(const rp_view *view, int count, int index) {
    return rp_split_screen((rp_rect){0, 0, view->width, view->height}, count, index, PANE_GAP, 1);
}

/// Of the square that fits in every pane.
static float pane_side(const rp_view *view, int count) {
    rp_rect first = pane_area(view, count, 0);
    return fminf(first.width, first.height);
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
    draw_backdrop(on);
    draw_tower(on);
    rp_begin_group(on->scene, 0, 0)->color = rp_fade(0xffffffff, 0.7F);
    for (int seat = 0; seat < on->world->climber_count; seat++) {
        if (seat != on->seat) draw_climber(on, on->view, seat);
    }
    rp_end_group(on->scene);
    draw_names(on, on->view, ~(1U << on->seat));
    draw_climber(on, on->view, on->seat);
    draw_hud(on, alone);
}

void heights_draw(const void *state, const rp_view *view, rp_scene *scene) {
    (void)state;
    const rp_view *camera = view->ghost_under ? view->ghost_under : view;
    const heights *world = camera->state;
    int count = camera->follow == RP_FOLLOW_ALL ? world->climber_count : 1;
    if (camera->role != RP_ROLE_PLAYER && pane_side(camera, count) < SMALLEST_PANE) {
        count = 1;
    }
    if (!view->ghost_under && count > 1)
        rp_draw_rect(scene, 0, 0, view->width, view->height, NIGHT);
    if (pane_side(camera, count) <= PANE_GAP) return;

    for (int i = 0; i < count; i++) {
        int seat = count > 1 ? i : seat_on_show(world, camera->follow);
        pane on = begin_pane(camera, scene, pane_area(camera, count, i), seat);
        if (view->ghost_under) {
            const int ghost = (int)rp_max(view->follow, 0);
            draw_climber(&on, view, ghost);
            draw_names(&on, view, 1U << ghost);
        } else {
            draw_pane(&on, count == 1);
        }
        rp_end_group(scene);
        rp_end_group(scene);
    }
}
