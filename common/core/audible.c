#include "core/audible.h"

#include <math.h>

/// A sound this late is played whole, since its start is the part that is heard; and one that a
/// rollback moves by this much is still the same sound.
static const float leeway_seconds = 0.15F;

/// A larger step either way is a seek, and not a rollback or a slow frame.
static const float seek_seconds = 1;

static float seconds_between(uint32_t earlier, uint32_t later, uint32_t tick_rate) {
    return (float)((int64_t)later - earlier) / (float)tick_rate;
}

static bool same_source(const rp_sound *a, const rp_sound *b) {
    return a->asset == b->asset && a->key == b->key && a->loop == b->loop;
}

static int find_sound(const rp_sound *sounds, int count, const rp_sound *sound) {
    for (int i = 0; i < count; i++) {
        if (same_source(&sounds[i], sound) && sounds[i].start_tick == sound->start_tick) return i;
    }
    return -1;
}

/// The sounds that have begun, once each and with their levels in range.
static rp_sounds clean(const rp_sounds *wanted, uint32_t tick) {
    rp_sounds cleaned = {0};
    for (int i = 0; i < wanted->count && i < RP_MAX_SOUNDS; i++) {
        rp_sound sound = wanted->items[i];
        if (!sound.asset || sound.asset->kind != RP_ASSET_SOUND || sound.start_tick > tick ||
            find_sound(cleaned.items, cleaned.count, &sound) >= 0) {
            continue;
        }
        sound.volume = fminf(fmaxf(sound.volume, 0), 1);
        sound.pan = isnan(sound.pan) ? 0 : fminf(fmaxf(sound.pan, -1), 1);
        cleaned.items[cleaned.count++] = sound;
    }
    return cleaned;
}

/// Which of the `wanted` a playing sound is, or -1.
static int find_successor(const rp_audible *audible, const rp_sound *playing,
                          const rp_sounds *wanted, const bool *heard, uint32_t tick_rate) {
    int same = find_sound(wanted->items, wanted->count, playing);
    if (same >= 0) return same;
    for (int i = 0; i < wanted->count; i++) {
        const rp_sound *sound = &wanted->items[i];
        // Only a rollback adds a sound to ticks that had been played at the last update.
        bool rewritten = sound->start_tick < audible->tick && !heard[i] &&
                         find_sound(audible->channels, RP_MAX_SOUNDS, sound) < 0;
        float moved = seconds_between(playing->start_tick, sound->start_tick, tick_rate);
        if (rewritten && same_source(sound, playing) && fabsf(moved) <= leeway_seconds) return i;
    }
    return -1;
}

int rp_audible_update(rp_audible *audible, const rp_sounds *wanted, uint32_t tick,
                      uint32_t tick_rate, rp_sound_order orders[RP_MAX_SOUND_ORDERS]) {
    rp_sounds due = clean(wanted, tick);
    bool heard[RP_MAX_SOUNDS] = {0};
    bool sought = fabsf(seconds_between(audible->tick, tick, tick_rate)) > seek_seconds;
    int count = 0;

    for (int channel = 0; channel < RP_MAX_SOUNDS; channel++) {
        rp_sound *playing = &audible->channels[channel];
        if (!playing->asset) continue;
        int found = sought ? -1 : find_successor(audible, playing, &due, heard, tick_rate);
        if (found < 0) {
            orders[count++] = (rp_sound_order){RP_SOUND_STOP, channel, *playing};
            playing->asset = NULL;
            continue;
        }
        const rp_sound *sound = &due.items[found];
        if (sound->volume != playing->volume || sound->pan != playing->pan) {
            orders[count++] = (rp_sound_order){RP_SOUND_ADJUST, channel, *sound};
        }
        *playing = *sound;
        heard[found] = true;
    }

    for (int i = 0, channel = 0; i < due.count; i++) {
        if (heard[i]) continue;
        while (audible->channels[channel].asset) channel++;
        audible->channels[channel] = due.items[i];
        float late = seconds_between(due.items[i].start_tick, tick, tick_rate);
        orders[count++] = (rp_sound_order){RP_SOUND_START, channel, due.items[i],
                                           late > leeway_seconds ? late : 0};
    }
    audible->tick = tick;
    return count;
}
