// A game's sounds, decoded to the format of the open mixer.
#pragma once

#include "core/error.h"

#include <SDL_mixer.h>
#include <reprise/game.h>

/// Zeroed, it is empty.
typedef struct rp_sound_bank {
    Mix_Chunk **chunks; ///< By asset; NULL for any that is no sound, or could not be decoded.
    int count;
} rp_sound_bank;

/// The error names a sound that is damaged. The others are decoded all the same.
bool rp_sound_bank_load(rp_sound_bank *bank, const rp_game *game, rp_error *error);
void rp_sound_bank_free(rp_sound_bank *bank);

/// How much of a sound each speaker plays, from 0 to 1, apart from its volume.
typedef struct rp_balance {
    float left, right;
} rp_balance;

rp_balance rp_balance_of(const rp_sound *sound);
