// Image assets as textures, and painting them.
#pragma once

#include "core/error.h"
#include "paint/target.h"

/// Zeroed, it is empty.
typedef struct rp_images {
    rp_buffer textures;
} rp_images;

bool rp_images_load(rp_images *images, const rp_target *target, const rp_asset *asset,
                    rp_error *error);

/// Loads the image if it must. One that cannot be decoded is left out.
void rp_images_paint(rp_images *images, const rp_target *target, const rp_image_primitive *image);

/// Leaves it empty and usable.
void rp_images_free(rp_images *images);
