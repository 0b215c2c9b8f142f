#include "managers/audio.h"

#include "core/audible.h"
#include "core/descriptor.h"
#include "managers/frame.h"
#include "render/sound_bank.h"

enum { SAMPLE_RATE = 44100, CHANNELS = 2, BUFFER_FRAMES = 1024 };
enum { FRAME_SIZE = CHANNELS * sizeof(int16_t) };

/// The mixer always plays a chunk from its start, so each channel has its own slice of an asset.
typedef struct voice {
    Mix_Chunk cut;
    rp_buffer rotated; ///< A loop, rotated to begin where it should.
} voice;

typedef struct audio {
    rp_bus *bus;
    float volume;
    rp_sound_bank sounds;
    rp_audible audible;
    voice voices[RP_MAX_SOUNDS];
} audio;

bool rp_audio_open(rp_error *error) {
    if (Mix_OpenAudioDevice(SAMPLE_RATE, AUDIO_S16SYS, CHANNELS, BUFFER_FRAMES, NULL, 0) != 0) {
        return rp_fail(error, "no audio device, so there is no sound: %s", SDL_GetError());
    }
    Mix_AllocateChannels(RP_MAX_SOUNDS);
    return true;
}

void rp_audio_close(void) {
    Mix_CloseAudio();
    Mix_Quit();
}

static void decode(audio *self, const rp_game *game) {
    rp_error error;
    if (!rp_sound_bank_load(&self->sounds, game, &error)) {
        rp_emit_fault(self->bus, "%s", error.message);
    }
}

static void adjust(const audio *self, const rp_sound_order *order) {
    const rp_sound *sound = &order->sound;
    Mix_Volume(order->channel, (int)(MIX_MAX_VOLUME * self->volume * sound->volume));
    rp_balance balance = rp_balance_of(sound);
    Mix_SetPanning(order->channel, (Uint8)(UINT8_MAX * balance.left),
                   (Uint8)(UINT8_MAX * balance.right));
}

static void start(audio *self, const rp_sound_order *order) {
    const Mix_Chunk *whole = self->sounds.chunks[order->sound.asset->index];
    voice *channel = &self->voices[order->channel];
    if (!whole || !whole->alen) return;
    size_t offset = (size_t)(order->offset_seconds * SAMPLE_RATE) * FRAME_SIZE;
    if (order->sound.loop) {
        offset %= whole->alen;
        channel->rotated.size = 0;
        rp_buffer_append(&channel->rotated, whole->abuf + offset, whole->alen - offset);
        rp_buffer_append(&channel->rotated, whole->abuf, offset);
        channel->cut = (Mix_Chunk){0, channel->rotated.data, whole->alen, MIX_MAX_VOLUME};
    } else if (offset < whole->alen) {
        channel->cut = (Mix_Chunk){0, whole->abuf + offset, whole->alen - offset, MIX_MAX_VOLUME};
    } else {
        return;
    }
    adjust(self, order);
    Mix_PlayChannel(order->channel, &channel->cut, order->sound.loop ? -1 : 0);
}

static void handle(void *component, const rp_event *event) {
    audio *self = component;
    const rp_frame *frame = event->data;
    const rp_game *game = frame->snapshot.match.game;
    const rp_view *view = &frame->snapshot.view;
    if (!self->sounds.chunks) decode(self, game);

    rp_sounds wanted = {0};
    if (!frame->silent) rp_match_sound(&frame->snapshot.match, view, &wanted);
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count =
        rp_audible_update(&self->audible, &wanted, view->tick, rp_game_tick_rate(game), orders);
    for (const rp_sound_order *order = orders; order < orders + count; order++) {
        if (order->action == RP_SOUND_ADJUST) {
            adjust(self, order);
            continue;
        }
        Mix_HaltChannel(order->channel);
        if (order->action == RP_SOUND_START) start(self, order);
    }
}

static void finish(void *component) {
    audio *self = component;
    Mix_HaltChannel(-1);
    rp_sound_bank_free(&self->sounds);
    for (int i = 0; i < RP_MAX_SOUNDS; i++) rp_buffer_free(&self->voices[i].rotated);
    free(self);
}

void rp_add_audio(rp_bus *bus, const rp_game *game, int volume) {
    if (!volume || !Mix_QuerySpec(NULL, NULL, NULL)) return;
    audio *self = RP_NEW(audio);
    self->bus = bus;
    self->volume = (float)volume / 100;
    if (game) decode(self, game);
    rp_manager_add(rp_bus_add_manager(bus, RP_MAIN_THREAD),
                   (rp_component){self, RP_ON(FRAME), handle, .finish = finish});
}
