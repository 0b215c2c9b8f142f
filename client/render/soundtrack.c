#include "render/soundtrack.h"

#include "core/audible.h"
#include "core/descriptor.h"
#include "render/sound_bank.h"

#include <errno.h>

typedef struct frame {
    int16_t left, right;
} frame;

typedef struct voice {
    rp_sound sound; ///< With no asset, it is silent.
    size_t position;
} voice;

typedef struct mixing_context {
    rp_sound_bank sounds;
    rp_audible audible;
    voice voices[RP_MAX_SOUNDS];
} mixing_context;

/// SDL_mixer decodes only to the format of an open device, so this opens one that nobody hears.
static bool decode(mixing_context *context, const rp_game *game, rp_error *error) {
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (Mix_OpenAudioDevice(RP_SOUNDTRACK_RATE, AUDIO_S16SYS, 2, 512, NULL, 0) != 0) {
        return rp_fail(error, "cannot decode sound: %s", SDL_GetError());
    }
    return rp_sound_bank_load(&context->sounds, game, error);
}

static void follow_orders(mixing_context *context, const rp_game *game, const rp_view *view) {
    rp_sounds wanted = {0};
    game->sound(view->state, view, &wanted);
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count =
        rp_audible_update(&context->audible, &wanted, view->tick, rp_game_tick_rate(game), orders);
    for (const rp_sound_order *order = orders; order < orders + count; order++) {
        voice *channel = &context->voices[order->channel];
        channel->sound = order->action == RP_SOUND_STOP ? (rp_sound){0} : order->sound;
        if (order->action == RP_SOUND_START) {
            channel->position = (size_t)(order->offset_seconds * RP_SOUNDTRACK_RATE);
        }
    }
}

static int16_t add_sample(int16_t sum, int16_t sample, float gain) {
    return (int16_t)rp_clamp(sum + (int)((float)sample * gain), INT16_MIN, INT16_MAX);
}

static void mix_voice(voice *channel, const Mix_Chunk *chunk, frame *mixed, size_t count) {
    const frame *frames = (const void *)chunk->abuf;
    size_t length = chunk->alen / sizeof *frames;
    rp_balance balance = rp_balance_of(&channel->sound);
    float left = channel->sound.volume * balance.left,
          right = channel->sound.volume * balance.right;
    for (size_t i = 0; length && i < count; i++) {
        if (channel->position >= length && !channel->sound.loop) return;
        if (channel->position >= length) channel->position %= length;
        frame next = frames[channel->position++];
        mixed[i] = (frame){add_sample(mixed[i].left, next.left, left),
                           add_sample(mixed[i].right, next.right, right)};
    }
}

bool rp_soundtrack_write(rp_studio *studio, uint32_t first, uint32_t last, FILE *samples,
                         rp_error *error) {
    const rp_game *game = rp_timeline_match(studio->timeline)->game;
    uint64_t tick_rate = rp_game_tick_rate(game);
    mixing_context context = {0};
    frame *mixed = rp_allocate(RP_SOUNDTRACK_RATE, sizeof *mixed);
    bool written = decode(&context, game, error);
    for (uint64_t tick = first; written && tick <= last; tick++) {
        rp_view view = rp_studio_view(studio, (uint32_t)tick);
        follow_orders(&context, game, &view);
        size_t count =
            (tick + 1) * RP_SOUNDTRACK_RATE / tick_rate - tick * RP_SOUNDTRACK_RATE / tick_rate;
        memset(mixed, 0, count * sizeof *mixed);
        for (voice *channel = context.voices; channel < context.voices + RP_MAX_SOUNDS; channel++) {
            const rp_asset *asset = channel->sound.asset;
            if (asset) mix_voice(channel, context.sounds.chunks[asset->index], mixed, count);
        }
        written = (fwrite(mixed, sizeof *mixed, count, samples) == count &&
                   (tick < last || fflush(samples) == 0)) ||
                  rp_fail(error, "cannot write the sound to a temporary file: %s", strerror(errno));
    }
    rp_sound_bank_free(&context.sounds);
    Mix_CloseAudio();
    Mix_Quit();
    SDL_Quit();
    free(mixed);
    return written;
}
