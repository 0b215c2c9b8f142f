// What is heard of a match, mixed a tick at a time with no device.
#pragma once

#include "core/match.h"

typedef struct rp_soundtrack rp_soundtrack;

/// Decodes the game's sounds. Returns NULL on failure. A window's own sound goes on undisturbed.
rp_soundtrack *rp_soundtrack_open(const rp_game *game, rp_error *error);
void rp_soundtrack_close(rp_soundtrack *soundtrack);

/// Samples a second.
int rp_soundtrack_rate(const rp_soundtrack *soundtrack);

/// The view's tick as 16-bit stereo samples in this machine's byte order, until the next call.
rp_bytes rp_soundtrack_mix(rp_soundtrack *soundtrack, const rp_match *match, const rp_view *view);
