// The time that a frame of each game takes with SDL's software renderer.
#include "core/descriptor.h"
#include "render/renderer.h"
#include "support/testing.h"

#include <time.h>

enum { FRAMES = 600 };

static double cpu_milliseconds(void) {
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const rp_game *game, int seat_count, int width, int height) {
    rp_header header = test_header(game, NULL, seat_count, 1);
    rp_recording recording = test_bot_match(game, &header, 2 * FRAMES);
    rp_error error;
    rp_timeline *timeline = rp_timeline_open(game, rp_buffer_bytes(&recording.file), 0, &error);
    rp_renderer renderer = {timeline, width, height, seat_count > 1 ? RP_FOLLOW_ALL : 0};
    if (!timeline || !rp_renderer_open(&renderer, &error)) fail_msg("%s", error.message);

    double times[FRAMES];
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        double start = cpu_milliseconds();
        rp_renderer_paint(&renderer, 2 * frame, 1);
        times[frame] = cpu_milliseconds() - start;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%-8s %3d seats %4dx%-4d  median %5.2f ms  99th percentile %5.2f ms\n", game->name,
           seat_count, width, height, times[FRAMES / 2], times[FRAMES * 99 / 100]);
    rp_renderer_close(&renderer);
    rp_timeline_close(timeline);
    rp_recording_free(&recording);
}

int main(void) {
    puts("CPU time to draw, flatten, clear and paint a frame");
    for (int i = 0; i < test_library()->count; i++) {
        const rp_game *game = test_library()->modules[i].game;
        if (!game->draw) continue;
        rp_range seats = rp_mode_seats(game, 0);
        measure(game, seats.min, 1280, 720);
        measure(game, seats.min, 1920, 1080);
        if (seats.max > seats.min) measure(game, seats.max, 1280, 720);
    }
}
