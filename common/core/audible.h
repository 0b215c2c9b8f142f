// Compares the sounds that a game wants with those that are playing.
#pragma once

#include <reprise/game.h>

typedef enum rp_sound_action { RP_SOUND_START, RP_SOUND_ADJUST, RP_SOUND_STOP } rp_sound_action;

typedef struct rp_sound_order {
    rp_sound_action action;
    int channel; ///< Below RP_MAX_SOUNDS.
    rp_sound sound;
    float offset_seconds; ///< For a start: how far into the asset. A loop wraps it.
} rp_sound_order;

enum { RP_MAX_SOUND_ORDERS = 2 * RP_MAX_SOUNDS };

/// Zeroed, it is silent.
typedef struct rp_audible {
    rp_sound channels[RP_MAX_SOUNDS]; ///< A free one has no asset.
    uint32_t tick;                    ///< Of the last update.
} rp_audible;

/// Lists what a mixer must do so that just `wanted` is heard at `tick`, and returns how many orders
/// there are. An empty `wanted` stops everything, and a seek starts each sound again from where it
/// then is. Stops come before starts.
int rp_audible_update(rp_audible *audible, const rp_sounds *wanted, uint32_t tick,
                      uint32_t tick_rate, rp_sound_order orders[RP_MAX_SOUND_ORDERS]);
