// Sound by declaration: a game lists what should be audible now, and the host starts and stops
// sounds to match. A rollback or a seek therefore doubles nothing.
#pragma once

#include "asset.h"

#include <stdbool.h>

typedef struct rp_sound {
    const rp_asset *asset;
    uint32_t key;        ///< Tells apart sounds of one asset, such as each seat's jump.
    uint32_t start_tick; ///< When it began. List a one-shot for as long as it may be heard.
    bool loop;
    float volume; ///< From 0 to 1.
    float pan;    ///< From -1 (left) to 1 (right).
    uint32_t reserved[3];
} rp_sound;

enum { RP_MAX_SOUNDS = 32 };

/// Arrives empty. May grow.
typedef struct rp_sounds {
    int count;
    rp_sound items[RP_MAX_SOUNDS + 1]; ///< The last takes what does not fit, and is never heard.
} rp_sounds;

/// Lists a one-shot at full volume in the centre, and returns it for adjusting.
static inline rp_sound *rp_play(rp_sounds *wanted, const rp_asset *asset, uint32_t key,
                                uint32_t start_tick) {
    rp_sound sound = {asset, key, start_tick, false, 1, 0, {0}};
    rp_sound *slot = &wanted->items[wanted->count];
    if (wanted->count < RP_MAX_SOUNDS) wanted->count++;
    *slot = sound;
    return slot;
}
