// A replay's sound, mixed ahead of time.
#pragma once

#include "render/studio.h"

#define RP_SOUNDTRACK_RATE 48000

/// Writes what is heard from tick `first` to `last` as 16-bit stereo samples, in this machine's
/// byte order. The game must have a `sound` function.
bool rp_soundtrack_write(rp_studio *studio, uint32_t first, uint32_t last, FILE *samples,
                         rp_error *error);
