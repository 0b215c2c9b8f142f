#include "render/video.h"

#include "core/audible.h"
#include "core/descriptor.h"
#include "render/sound_bank.h"
#include "sys/clock.h"
#include "sys/logger.h"
#include "sys/process.h"

#include <errno.h>

#define SOUNDTRACK_RATE 48000

typedef struct stereo_sample {
    int16_t left, right;
} stereo_sample;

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
    if (Mix_OpenAudioDevice(SOUNDTRACK_RATE, AUDIO_S16SYS, 2, 512, NULL, 0) != 0) {
        return rp_fail(error, "cannot decode sound: %s", SDL_GetError());
    }
    return rp_sound_bank_load(&context->sounds, game, error);
}

static void follow_orders(mixing_context *context, const rp_match *match, const rp_view *view) {
    rp_sounds wanted = {0};
    rp_match_sound(match, view, &wanted);
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count = rp_audible_update(&context->audible, &wanted, view->tick,
                                  rp_game_tick_rate(match->game), orders);
    for (const rp_sound_order *order = orders; order < orders + count; order++) {
        voice *channel = &context->voices[order->channel];
        channel->sound = order->action == RP_SOUND_STOP ? (rp_sound){0} : order->sound;
        if (order->action == RP_SOUND_START) {
            channel->position = (size_t)(order->offset_seconds * SOUNDTRACK_RATE);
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

/// Writes what is heard from tick `first` to `last` as 16-bit stereo samples, in this machine's
/// byte order, and rewinds the file. The game must have a `sound` function.
static bool write_soundtrack(rp_renderer *renderer, uint32_t first, uint32_t last, FILE *samples,
                             rp_error *error) {
    const rp_game *game = rp_timeline_match(renderer->timeline)->game;
    uint64_t tick_rate = rp_game_tick_rate(game);
    mixing_context context = {0};
    stereo_sample *mixed = rp_allocate(SOUNDTRACK_RATE, sizeof *mixed);
    bool written = decode(&context, game, error);
    for (uint64_t tick = first; written && tick <= last; tick++) {
        rp_view view = rp_renderer_view(renderer, (uint32_t)tick);
        follow_orders(&context, rp_timeline_match(renderer->timeline), &view);
        size_t count =
            (tick + 1) * SOUNDTRACK_RATE / tick_rate - tick * SOUNDTRACK_RATE / tick_rate;
        memset(mixed, 0, count * sizeof *mixed);
        for (voice *channel = context.voices; channel < context.voices + RP_MAX_SOUNDS; channel++) {
            const rp_asset *asset = channel->sound.asset;
            if (asset) mix_voice(channel, context.sounds.chunks[asset->index], mixed, count);
        }
        written = (fwrite(mixed, sizeof *mixed, count, samples) == count &&
                   (tick < last || fseek(samples, 0, SEEK_SET) == 0)) ||
                  rp_fail(error, "cannot write the sound to a temporary file: %s", strerror(errno));
    }
    rp_sound_bank_free(&context.sounds);
    Mix_CloseAudio();
    Mix_Quit();
    SDL_Quit();
    free(mixed);
    return written;
}

#define FRAME_RATE 60
#define TEXT_OF(number) SDL_STRINGIFY_ARG(number)

/// Has ffmpeg read frames from a pipe, and `samples`, if there are any, from its descriptor 3.
static bool start_encoder(rp_child *ffmpeg, const rp_renderer *renderer, FILE *samples,
                          const char *path, rp_error *error) {
    char size[32];
    snprintf(size, sizeof size, "%dx%d", renderer->width, renderer->height);
    rp_path output = rp_path_of("file:%s", path); // Never an option or a URL.
    bool little_endian = SDL_BYTEORDER == SDL_LIL_ENDIAN;
    // clang-format off
    char *picture[] = {"ffmpeg", "-loglevel", "error", "-y", "-f", "rawvideo",
                       "-pixel_format", little_endian ? "bgr0" : "0rgb", "-video_size", size,
                       "-framerate", TEXT_OF(FRAME_RATE), "-i", "pipe:0"};
    char *sound[] = {"-f", little_endian ? "s16le" : "s16be", "-ar", TEXT_OF(SOUNDTRACK_RATE),
                     "-ac", "2", "-i", "pipe:3"};
    char *result[] = {"-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709",
                      "-pix_fmt", "yuv420p", "-preset", "superfast", "-crf", "20",
                      "-movflags", "+faststart", "-f", "mp4", output.text, NULL};
    // clang-format on
    rp_buffer command = {0};
    rp_buffer_append(&command, picture, sizeof picture);
    if (samples) rp_buffer_append(&command, sound, sizeof sound);
    rp_buffer_append(&command, result, sizeof result);
    bool started = rp_child_start(ffmpeg, RP_ITEMS(char *, &command), samples, error);
    rp_buffer_free(&command);
    return started || rp_fail_in(error, "cannot make the video");
}

static bool write_frames(rp_renderer *renderer, uint32_t first, uint32_t last, FILE *frames) {
    uint64_t tick_rate = rp_game_tick_rate(rp_timeline_match(renderer->timeline)->game);
    uint64_t count = (uint64_t)(last - first) * FRAME_RATE / tick_rate + 1;
    rp_time start = rp_now(), reported = start;
    for (uint64_t frame = 0; frame < count; frame++) {
        uint64_t ticks = (frame * tick_rate + FRAME_RATE - 1) / FRAME_RATE;
        float early = (float)(ticks * FRAME_RATE - frame * tick_rate) / FRAME_RATE;
        rp_bytes pixels = rp_renderer_paint(renderer, first + (uint32_t)ticks, 1 - early);
        if (rp_interrupted() || fwrite(pixels.data, pixels.size, 1, frames) != 1) return false;

        if (rp_now() - reported < 2 * RP_SECOND) continue;
        reported = rp_now();
        double done = (double)(frame + 1) / (double)count;
        rp_say(RP_INFO, "%.0f%% rendered, about %.0f s to go", 100 * done,
               (double)(reported - start) / RP_SECOND * (1 - done) / done);
    }
    return true;
}

static bool encode(rp_renderer *renderer, uint32_t first, uint32_t last, FILE *samples,
                   const char *path, rp_error *error) {
    rp_catch_interrupts(); // So that the draft is removed.
    rp_path draft = rp_draft_path(path);
    rp_child ffmpeg;
    if (!start_encoder(&ffmpeg, renderer, samples, draft.text, error)) return false;
    bool written = write_frames(renderer, first, last, ffmpeg.input);
    if (!rp_child_finish(&ffmpeg) || !written) {
        rp_error_set(error, "cannot write %s: %s", path,
                     rp_interrupted() ? "interrupted" : "ffmpeg failed");
    } else if (rename(draft.text, path) != 0) {
        rp_error_set(error, "cannot write %s: %s", path, strerror(errno));
    } else {
        return true;
    }
    remove(draft.text);
    return false;
}

bool rp_video_write(rp_renderer *renderer, uint32_t first, uint32_t last, const char *path,
                    rp_error *error) {
    if (!rp_timeline_match(renderer->timeline)->game->sound) {
        return encode(renderer, first, last, NULL, path, error);
    }
    FILE *samples = tmpfile();
    if (!samples) return rp_fail(error, "cannot make a temporary file: %s", strerror(errno));
    bool written = write_soundtrack(renderer, first, last, samples, error) &&
                   encode(renderer, first, last, samples, path, error);
    fclose(samples);
    return written;
}
