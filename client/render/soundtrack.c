#include "render/soundtrack.h"

#include "core/audible.h"
#include "core/descriptor.h"
#include "render/sound_bank.h"

#include <SDL.h>

enum { USUAL_RATE = 48000 };

typedef struct stereo_sample {
    int16_t left, right;
} stereo_sample;

typedef struct voice {
    rp_sound sound; ///< With no asset, it is silent.
    size_t position;
} voice;

struct rp_soundtrack {
    bool opened_mixer;
    int rate;
    rp_sound_bank sounds;
    rp_audible audible;
    voice voices[RP_MAX_SOUNDS];
    stereo_sample *mixed; ///< Room for a second.
};

/// SDL_mixer decodes only to the format of an open device, so this opens one that nobody hears.
static bool open_silent_mixer(rp_error *error) {
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return Mix_OpenAudioDevice(USUAL_RATE, AUDIO_S16SYS, 2, 512, NULL, 0) == 0 ||
           rp_fail(error, "cannot decode sound: %s", SDL_GetError());
}

rp_soundtrack *rp_soundtrack_open(const rp_game *game, rp_error *error) {
    rp_soundtrack *self = RP_NEW(rp_soundtrack);
    self->rate = USUAL_RATE;
    self->opened_mixer = !Mix_QuerySpec(&self->rate, NULL, NULL);
    self->mixed = rp_allocate(self->rate, sizeof *self->mixed);
    if ((!self->opened_mixer || open_silent_mixer(error)) &&
        rp_sound_bank_load(&self->sounds, game, error)) {
        return self;
    }
    rp_soundtrack_close(self);
    return NULL;
}

void rp_soundtrack_close(rp_soundtrack *soundtrack) {
    if (!soundtrack) return;
    rp_sound_bank_free(&soundtrack->sounds);
    if (soundtrack->opened_mixer) {
        Mix_CloseAudio();
        Mix_Quit();
    }
    free(soundtrack->mixed);
    free(soundtrack);
}

int rp_soundtrack_rate(const rp_soundtrack *soundtrack) {
    return soundtrack->rate;
}

static void follow_orders(rp_soundtrack *self, const rp_match *match, const rp_view *view) {
    rp_sounds wanted = {0};
    rp_match_sound(match, view, &wanted);
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count = rp_audible_update(&self->audible, &wanted, view->tick,
                                  rp_game_tick_rate(match->game), orders);
    for (const rp_sound_order *order = orders; order < orders + count; order++) {
        voice *channel = &self->voices[order->channel];
        channel->sound = order->action == RP_SOUND_STOP ? (rp_sound){0} : order->sound;
        if (order->action == RP_SOUND_START) {
            channel->position = (size_t)(order->offset_seconds * self->rate);
        }
    }
}

static int16_t add_sample(int16_t sum, int16_t sample, float gain) {
    return (int16_t)rp_clamp(sum + (int)((float)sample * gain), INT16_MIN, INT16_MAX);
}

static void mix_voice(voice *channel, const Mix_Chunk *chunk, stereo_sample *mixed, size_t count) {
    const stereo_sample *frames = (const void *)chunk->abuf;
    size_t length = chunk->alen / sizeof *frames;
    rp_balance balance = rp_balance_of(&channel->sound);
    float left = channel->sound.volume * balance.left,
          right = channel->sound.volume * balance.right;
    for (size_t i = 0; length && i < count; i++) {
        if (channel->position >= length && !channel->sound.loop) return;
        if (channel->position >= length) channel->position %= length;
        stereo_sample next = frames[channel->position++];
        mixed[i] = (stereo_sample){add_sample(mixed[i].left, next.left, left),
                                   add_sample(mixed[i].right, next.right, right)};
    }
}

rp_bytes rp_soundtrack_mix(rp_soundtrack *soundtrack, const rp_match *match, const rp_view *view) {
    follow_orders(soundtrack, match, view);
    const uint64_t tick = view->tick, tick_rate = rp_game_tick_rate(match->game);
    const size_t count =
        (tick + 1) * soundtrack->rate / tick_rate - tick * soundtrack->rate / tick_rate;
    stereo_sample *mixed = memset(soundtrack->mixed, 0, count * sizeof *mixed);
    for (int i = 0; i < RP_MAX_SOUNDS; i++) {
        voice *channel = &soundtrack->voices[i];
        const rp_asset *asset = channel->sound.asset;
        if (asset) mix_voice(channel, soundtrack->sounds.chunks[asset->index], mixed, count);
    }
    return (rp_bytes){(const uint8_t *)mixed, count * sizeof *mixed};
}
