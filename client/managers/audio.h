// Audio: makes what a frame's game wants to be heard, and nothing else, be heard. Observes FRAME.
#pragma once

#include "managers/manager.h"

#include <reprise/game.h>

/// Once, for the application. Without a device all the rest does nothing.
bool rp_audio_open(rp_error *error);
void rp_audio_close(void);

/// Decodes the sounds of `game` now, or if that is NULL, those of the first frame's game.
/// `volume` is from 0 to 100.
void rp_add_audio(rp_bus *bus, const rp_game *game, int volume);
