// The screen: a pane for each hero who is followed, each through its own camera.
#include "assets.h"
#include "draw_parts.h"

#include <math.h>

/// In pixels of the level: how much a pane shows if it can, and the least on each side.
enum { USUAL_AREA = 420 * 240, SPLIT_AREA = 330 * 190, LEAST_WIDTH = 220, LEAST_HEIGHT = 160 };

typedef struct pane {
    int seat;
    rp_rect area;
    float zoom;
} pane;

/// Whole, where that costs little, so that all of a sprite's pixels are the same size.
static float zoom_for(rp_rect area, float shown_area, const rp_level *level) {
    float most = fminf(area.width / LEAST_WIDTH, area.height / LEAST_HEIGHT);
    float zoom = fminf(sqrtf(area.width * area.height / shown_area), most);
    if (zoom >= 1.7F) zoom = roundf(zoom);
    float filling = fmaxf(area.width / (level->columns * TILE), area.height / (level->rows * TILE));
    return fmaxf(zoom, fminf(filling, most));
}

static int lay_out(const rp_view *view, pane panes[MAX_HEROES]) {
    const cavern *world = view->state;
    int count = 0;
    for (int seat = 0; seat < world->seat_count; seat++) {
        bool shown =
            view->follow == RP_FOLLOW_ALL ? world->heroes[seat].joined : view->follow == seat;
        if (shown) panes[count++].seat = seat;
    }
    if (!count) panes[count++].seat = 0;
    for (int i = 0; i < count; i++) {
        panes[i].area =
            rp_split_screen((rp_rect){0, 0, view->width, view->height}, count, i, 2, 4.0F / 3);
        panes[i].zoom =
            zoom_for(panes[i].area, count > 1 ? SPLIT_AREA : USUAL_AREA, level_of(world));
        if (panes[i].area.width < 1 || panes[i].area.height < 1) return 0;
    }
    return count;
}

static rp_scenery scenery_of(const cavern *world) {
    rp_scenery scenery = rp_scenery_of(level_of(world), rp_embedded_assets);
    for (uint32_t i = 0; i < scenery.level->images.count; i++) {
        if (scenery.images[i] == &moss_png) scenery.images[i] = levels[world->level].rock;
    }
    scenery.milliseconds = (uint32_t)((uint64_t)world->now * 1000 / TICK_RATE);
    return scenery;
}

/// Draws the level, and the hero who is followed in front of the others.
static void draw_world(const rp_shot *shot, int seat) {
    const cavern *world = world_of(shot);
    const rp_entities lists[] = {
        RP_ENTITIES(world->fixtures, world->fixture_count),
        RP_ENTITIES(world->enemies, world->enemy_count),
        RP_ENTITIES(world->heroes, seat),
        RP_ENTITIES(world->heroes + seat + 1, world->seat_count - seat - 1),
        RP_ENTITIES(world->heroes + seat, 1),
    };
    rp_draw_level(shot, lists, RP_COUNT(lists));
    draw_names(shot, seat);
}

void draw_match(const void *state, const rp_view *view, rp_scene *scene) {
    const cavern *world = state;
    const rp_view *under = view->ghost_under ? view->ghost_under : view;
    const cavern *filmed = under->state;
    bool is_ghost = under != view;
    if (is_ghost && (filmed->level != world->level || view->follow < 0)) return;
    pane panes[MAX_HEROES];
    int count = lay_out(under, panes);
    if (!is_ghost)
        rp_draw_rect(scene, 0, 0, view->width, view->height, count > 1 ? 0x55506aff : INK);
    float unit = fminf(sqrtf(view->width * view->height / USUAL_AREA),
                       fminf(view->width, view->height) / LEAST_WIDTH);
    rp_shot shot = {.scenery = scenery_of(world), .kinds = kinds};
    for (const pane *each = panes; each < panes + count; each++) {
        rp_vec2 focus = rp_camera_focus(under, &filmed->heroes[each->seat].camera);
        shot.sight = rp_begin_sight(scene, view, shot.scenery.level, focus, each->area, each->zoom);
        if (is_ghost) {
            draw_hero(&shot, &world->heroes[view->follow].body.entity);
        } else {
            draw_world(&shot, each->seat);
        }
        rp_end_sight(&shot.sight);
        if (!is_ghost) draw_pane_hud(scene, view, each->seat, each->area, unit);
    }
    if (!is_ghost) draw_match_hud(scene, view, unit);
}
