// Cameras. One lives in the state for each thing that can be followed, so it seeks and rolls back
// with the match. How much it shows is settled only when it is drawn through.
#pragma once

#include "level.h"

#include <reprise/view.h>

/// The point that it centres on.
typedef struct rp_camera {
    rp_fixed x, y;
} rp_camera;

/// Where a target can move without the camera doing so, as half of each side.
typedef struct rp_dead_zone {
    rp_fixed half_width, half_height;
} rp_dead_zone;

/// Call it each tick. Closes an eighth of the distance by which (x, y) has left the dead zone.
static inline void rp_camera_follow(rp_camera *camera, rp_fixed x, rp_fixed y, rp_dead_zone zone) {
    camera->x += (x - rp_clamp(x, camera->x - zone.half_width, camera->x + zone.half_width)) / 8;
    camera->y += (y - rp_clamp(y, camera->y - zone.half_height, camera->y + zone.half_height)) / 8;
}

/// A camera on one frame, as it is passed to what draws.
typedef struct rp_sight {
    rp_scene *scene;
    const rp_view *view;
    rp_rect visible; ///< The part of the level in view.
    float zoom;      ///< The viewport's units to a pixel of the level.
} rp_sight;

/// Where a camera in `view`'s state points on this frame.
rp_vec2 rp_camera_focus(const rp_view *view, const rp_camera *camera);

/// Fills `area` of the viewport with the level around `focus`, clamped to the map; a map too small
/// for that is centred. Draw in the level's pixels until rp_end_sight().
rp_sight rp_begin_sight(rp_scene *scene, const rp_view *view, const rp_level *level, rp_vec2 focus,
                        rp_rect area, float zoom);
void rp_end_sight(const rp_sight *sight);

/// Whether anything within `reach` of a point can be seen.
bool rp_in_sight(const rp_sight *sight, rp_vec2 point, float reach);

/// Pane `index` of `count` that share `area`, `gap` apart, arranged to fit the largest picture that
/// is `aspect` times as wide as it is high.
rp_rect rp_split_screen(rp_rect area, int count, int index, float gap, float aspect);
