// The cost of a Heights frame with the software renderer, and of opening a full replay menu.
#include "core/descriptor.h"
#include "fixture.h"

#include <time.h>

enum { FRAMES = 1200, REPLAYS = 10000, DISTINCT_REPLAYS = 20, MATCH_TICKS = 3600, OPENINGS = 9 };

static double thread_milliseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *label, double *milliseconds, int count) {
    qsort(milliseconds, count, sizeof *milliseconds, compare);
    printf("%-58s median %6.2f ms, 99th percentile %6.2f ms\n", label, milliseconds[count / 2],
           milliseconds[count * 99 / 100]);
}

static rp_recording heights_match(int seats, uint64_t seed) {
    rp_header header = test_header(test_game("heights"), NULL, seats, seed);
    header.started_at = 1800000000 + seed;
    return test_bot_match(test_game("heights"), &header, MATCH_TICKS);
}

static void time_frames(rp_display *display, const char *label, int seats, int follow) {
    static double times[FRAMES];
    rp_recording match = heights_match(seats, 1);
    rp_timeline *timeline =
        rp_timeline_open(match.match.game, rp_buffer_bytes(&match.file), 0, &(rp_error){""});
    for (int i = 0; i < FRAMES; i++) {
        double start = thread_milliseconds();
        rp_timeline_seek(timeline, i);
        const char *names[RP_MAX_SEATS];
        rp_view view = rp_timeline_view(timeline, names);
        view.role = RP_ROLE_PLAYER;
        view.follow = follow;
        rp_frame *frame = rp_frame_create(rp_timeline_match(timeline), &view, 0);
        frame->people = 1;
        rp_canvas canvas = rp_display_begin(display, 0);
        rp_draw_frame(&canvas, rp_canvas_area(&canvas), frame, &(rp_keys){{"←", "→", "Space"}});
        rp_display_present(display, &canvas);
        rp_frame_destroy(frame);
        times[i] = thread_milliseconds() - start;
    }
    report(label, times, FRAMES);
    rp_timeline_close(timeline);
    rp_recording_free(&match);
}

/// From the transition until the rows are painted. The menu then stays open for `stay`.
static double time_opening(rp_app_context *context, rp_time stay) {
    rp_time start = rp_now();
    rp_running_screen *screen = rp_screen_create(&rp_replays_screen, context);
    rp_screen_activate(screen);
    context->display.title.text[0] = '\0';
    double opening = 0;
    while (opening == 0 || rp_now() < start + stay) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
        }
        rp_bus_pump(context->bus);
        if (context->display.stale) rp_screen_render(screen, rp_now());
        if (opening == 0 && strstr(context->display.title.text, "(10000)"))
            opening = (double)(rp_now() - start) / RP_MILLISECOND;
        rp_sleep(RP_MILLISECOND);
    }
    rp_screen_deactivate(screen);
    return opening;
}

/// What a menu costs while something in it moves.
static void time_menu_frames(rp_app_context *context) {
    static double times[FRAMES];
    rp_running_screen *screen = rp_screen_create(&rp_settings_screen, context);
    rp_screen_activate(screen);
    for (int i = 0; i < FRAMES; i++) {
        double start = thread_milliseconds();
        rp_screen_render(screen, rp_now());
        times[i] = thread_milliseconds() - start;
    }
    report("Menu frame, 1152x720 (CPU)", times, FRAMES);
    rp_screen_deactivate(screen);
}

static void time_replay_menu(fixture *f) {
    for (int i = 0; i < DISTINCT_REPLAYS; i++) {
        rp_recording match = heights_match(1 + i % 3, i);
        for (int copy = i; copy < REPLAYS; copy += DISTINCT_REPLAYS) {
            fixture_write_replay(rp_text_of("2027-01-15_080000_heights_%06d.rpl", copy).text,
                                 rp_buffer_bytes(&match.file));
        }
        rp_recording_free(&match);
    }
    rp_app_context *context = RP_NEW(rp_app_context);
    context->library = test_library();
    context->display = f->display;
    double times[OPENINGS];
    printf("%-58s        %6.2f ms\n", "Replay menu, 10,000 files never seen before",
           time_opening(context, 15 * RP_SECOND));
    for (int i = 0; i < OPENINGS; i++) times[i] = time_opening(context, 0);
    report("Replay menu, 10,000 files, from then on", times, OPENINGS);
    time_menu_frames(context);
    f->display = context->display;
    free(context);
}

int main(void) {
    void *state;
    fixture_set_up(&state);
    fixture *f = state;
    SDL_SetWindowSize(f->display.window, 1152, 720);
    SDL_PumpEvents();
    time_frames(&f->display, "Heights frame, 1152x720, alone (CPU)", 1, 0);
    time_frames(&f->display, "Heights frame, 1152x720, one of 8 players (CPU)", 8, 0);
    time_frames(&f->display, "Heights frame, 1152x720, all of 8 players (CPU)", 8, RP_FOLLOW_ALL);
    SDL_SetWindowSize(f->display.window, 1920, 1080);
    SDL_PumpEvents();
    time_frames(&f->display, "Heights frame, 1920x1080, alone (CPU)", 1, 0);
    SDL_SetWindowSize(f->display.window, 1152, 720);
    time_replay_menu(f);
    return fixture_tear_down(&state);
}
