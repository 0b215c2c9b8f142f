#include "render/video.h"

#include "core/descriptor.h"
#include "render/soundtrack.h"
#include "sys/clock.h"
#include "sys/file.h"
#include "sys/logger.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAME_RATE 60
#define TEXT_OF(number) SDL_STRINGIFY_ARG(number)

extern char **environ;

typedef struct encoder {
    pid_t process;
    FILE *frames;
} encoder;

/// Has ffmpeg read frames from a pipe, and `samples`, if there are any, from its descriptor 3.
static bool start_encoder(encoder *ffmpeg, const rp_studio *studio, FILE *samples, const char *path,
                          rp_error *error) {
    char size[32];
    snprintf(size, sizeof size, "%dx%d", studio->width, studio->height);
    rp_path output = rp_path_of("file:%s", path); // Never an option or a URL.
    bool little_endian = SDL_BYTEORDER == SDL_LIL_ENDIAN;
    // clang-format off
    char *picture[] = {"ffmpeg", "-loglevel", "error", "-y", "-f", "rawvideo",
                       "-pixel_format", little_endian ? "bgr0" : "0rgb", "-video_size", size,
                       "-framerate", TEXT_OF(FRAME_RATE), "-i", "pipe:0"};
    char *sound[] = {"-f", little_endian ? "s16le" : "s16be", "-ar", TEXT_OF(RP_SOUNDTRACK_RATE),
                     "-ac", "2", "-i", "pipe:3"};
    char *result[] = {"-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709",
                      "-pix_fmt", "yuv420p", "-preset", "superfast", "-crf", "20",
                      "-movflags", "+faststart", "-f", "mp4", output.text, NULL};
    // clang-format on
    int ends[2];
    if (pipe(ends) != 0) return rp_fail(error, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    rp_buffer command = {0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    rp_buffer_append(&command, picture, sizeof picture);
    if (samples) {
        rewind(samples);
        posix_spawn_file_actions_adddup2(&actions, fileno(samples), 3);
        rp_buffer_append(&command, sound, sizeof sound);
    }
    rp_buffer_append(&command, result, sizeof result);
    int cause = posix_spawnp(&ffmpeg->process, "ffmpeg", &actions, NULL, RP_ITEMS(char *, &command),
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    rp_buffer_free(&command);
    close(ends[0]);
    if (cause) {
        close(ends[1]);
        return rp_fail(error, "cannot run ffmpeg, which makes the video: %s", strerror(cause));
    }
    ffmpeg->frames = fdopen(ends[1], "wb");
    return true;
}

static bool finish_encoder(encoder *ffmpeg) {
    fclose(ffmpeg->frames);
    int status;
    return waitpid(ffmpeg->process, &status, 0) > 0 && WIFEXITED(status) && !WEXITSTATUS(status);
}

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    (void)number;
    interrupted = true;
}

static bool film(rp_studio *studio, uint32_t first, uint32_t last, FILE *frames) {
    uint64_t tick_rate = rp_game_tick_rate(rp_timeline_match(studio->timeline)->game);
    uint64_t count = (uint64_t)(last - first) * FRAME_RATE / tick_rate + 1;
    rp_time start = rp_now(), reported = start;
    for (uint64_t frame = 0; frame < count; frame++) {
        uint64_t ticks = (frame * tick_rate + FRAME_RATE - 1) / FRAME_RATE;
        float early = (float)(ticks * FRAME_RATE - frame * tick_rate) / FRAME_RATE;
        rp_bytes pixels = rp_studio_shoot(studio, first + (uint32_t)ticks, 1 - early);
        if (interrupted || fwrite(pixels.data, pixels.size, 1, frames) != 1) return false;

        if (rp_now() - reported < 2 * RP_SECOND) continue;
        reported = rp_now();
        double done = (double)(frame + 1) / (double)count;
        rp_say(RP_INFO, "%.0f%% rendered, about %.0f s to go", 100 * done,
               (double)(reported - start) / RP_SECOND * (1 - done) / done);
    }
    return true;
}

static bool encode(rp_studio *studio, uint32_t first, uint32_t last, FILE *samples,
                   const char *path, rp_error *error) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, interrupt); // So that the draft is removed.
    signal(SIGTERM, interrupt);
    rp_path draft = rp_path_of("%s.%d.part", path, getpid());
    encoder ffmpeg;
    if (!start_encoder(&ffmpeg, studio, samples, draft.text, error)) return false;
    bool filmed = film(studio, first, last, ffmpeg.frames);
    if (!finish_encoder(&ffmpeg) || !filmed) {
        rp_error_set(error, "cannot write %s: %s", path,
                     interrupted ? "interrupted" : "ffmpeg failed");
    } else if (rename(draft.text, path) != 0) {
        rp_error_set(error, "cannot write %s: %s", path, strerror(errno));
    } else {
        return true;
    }
    unlink(draft.text);
    return false;
}

bool rp_video_write(rp_studio *studio, uint32_t first, uint32_t last, const char *path,
                    rp_error *error) {
    if (!rp_timeline_match(studio->timeline)->game->sound) {
        return encode(studio, first, last, NULL, path, error);
    }
    FILE *samples = tmpfile();
    if (!samples) return rp_fail(error, "cannot make a temporary file: %s", strerror(errno));
    bool written = rp_soundtrack_write(studio, first, last, samples, error) &&
                   encode(studio, first, last, samples, path, error);
    fclose(samples);
    return written;
}
