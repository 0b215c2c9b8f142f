// Draws a level's layers. The cost follows what is in sight, not the size of the map.
#pragma once

#include "camera.h"

/// A level, and how it looks on this frame.
typedef struct rp_scenery {
    const rp_level *level;
    /// In the order of the level's images. Replace one to swap a tileset. What uses a NULL one is
    /// not drawn.
    const rp_asset *images[RP_MAX_LEVEL_IMAGES];
    uint32_t milliseconds; ///< The clock of animated tiles.
} rp_scenery;

/// Finds the level's images by name in `assets`, which ends with NULL as rp_embedded_assets does.
rp_scenery rp_scenery_of(const rp_level *level, const rp_asset *const *assets);

/// Draws layer `z` if it is visible. Of its objects, that is the scenery.
void rp_draw_layer(const rp_sight *sight, const rp_scenery *scenery, uint32_t z);

/// Draws an object whose shape is a tile, as Tiled shows it.
void rp_draw_tile_object(rp_scene *scene, const rp_scenery *scenery, const rp_object *object);
