// A scene, flattened into the few primitives that a painter knows.
#pragma once

#include "core/primitive.h"

#include <reprise/game.h>

typedef struct rp_picture rp_picture;

rp_picture *rp_picture_create(void);
void rp_picture_destroy(rp_picture *picture);

/// Empties the picture, and returns the scene that draws into it. What falls outside `width` by
/// `height` may be left out. Several games' `draw` and the host's own may share one scene.
rp_scene *rp_picture_begin(rp_picture *picture, float width, float height);

/// Closes any open groups. The picture then holds no pointer into what was drawn, other than to
/// assets, and can be painted until it is begun again.
void rp_picture_end(rp_picture *picture);

/// An ended picture's primitives, back to front. Valid until it is begun again.
rp_bytes rp_picture_primitives(const rp_picture *picture);

/// The value that a pointer control has with the mouse at `point`: 0 outside the scene's pointer
/// area, or if it declared none.
int32_t rp_picture_pointer(const rp_picture *picture, const rp_control *pointer, rp_vec2 point);
