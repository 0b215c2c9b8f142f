// A replay as an MP4 file, which ffmpeg encodes.
#pragma once

#include "render/renderer.h"

/// Films from tick `first` to `last`, and reports its progress. Replaces the file whole or not at
/// all. The renderer's sides must be even.
bool rp_video_write(rp_renderer *renderer, uint32_t first, uint32_t last, const char *path,
                    rp_error *error);
