// Through the real mixer, with sounds that are too long to end by themselves.
#include "fixture.h"
#include "managers/audio.h"

#include <SDL_mixer.h>

enum { RATE = 8000, SECONDS = 120, SAMPLES = RATE * SECONDS, HEADER_SIZE = 44 };

typedef struct world {
    uint32_t jumped_at; ///< 0 for not.
    uint32_t has_music;
} world;

static uint8_t wave[HEADER_SIZE + SAMPLES];
static const rp_asset tone = {"tone.wav", RP_ASSET_SOUND, 0, wave, sizeof wave};
static const rp_asset *const assets[] = {&tone, NULL};
static atomic_int stops;

static void sound(const void *state, const rp_view *view, rp_sounds *wanted) {
    (void)view;
    const world *now = state;
    if (now->jumped_at) rp_play(wanted, &tone, 0, now->jumped_at);
    if (now->has_music) rp_play(wanted, &tone, 1, 0)->loop = true;
}

static const rp_game game = {.assets = assets, .state_size = sizeof(world), .sound = sound};

static void count_stop(int channel) {
    (void)channel;
    stops++;
}

static void start(fixture *f) {
    const uint32_t header[] = {SDL_FOURCC('R', 'I', 'F', 'F'),
                               sizeof wave - 8,
                               SDL_FOURCC('W', 'A', 'V', 'E'),
                               SDL_FOURCC('f', 'm', 't', ' '),
                               16,
                               0x10001,
                               RATE,
                               RATE,
                               0x80001,
                               SDL_FOURCC('d', 'a', 't', 'a'),
                               SAMPLES};
    memcpy(wave, header, sizeof header);
    rp_error error;
    if (!rp_audio_open(&error)) fail_msg("%s", error.message);
    stops = 0;
    Mix_ChannelFinished(count_stop);
    rp_add_audio(f->bus, &game, 100);
    fixture_start(f);
    assert_int_equal(f->display.notices.count, 0);
}

static void show(fixture *f, uint32_t tick, world now, bool silent) {
    const rp_frame frame = {.snapshot = {{&game}, {.tick = tick, .state = &now}}, .silent = silent};
    RP_EMIT(f->bus, FRAME, &frame);
    fixture_pump(f);
}

static void stop(fixture *f) {
    fixture_close_bus(f);
    assert_int_equal(Mix_Playing(-1), 0);
    rp_audio_close();
}

static void
a_jump_that_is_rolled_over_five_times_sounds_once_and_stops_if_it_never_was(void **state) {
    fixture *f = *state;
    start(f);
    show(f, 101, (world){100}, false);
    for (uint32_t rollback = 1; rollback <= 5; rollback++) {
        show(f, 101 + rollback, (world){100}, false);
        show(f, 101 + rollback, (world){100}, false);
    }
    assert_int_equal(Mix_Playing(-1), 1);
    assert_int_equal(stops, 0);

    show(f, 107, (world){0}, false);
    assert_int_equal(Mix_Playing(-1), 0);
    assert_int_equal(stops, 1);
    stop(f);
}

static void music_is_silent_in_a_pause_and_comes_back(void **state) {
    fixture *f = *state;
    start(f);
    show(f, 1, (world){.has_music = true}, false);
    assert_int_equal(Mix_Playing(-1), 1);
    show(f, 60 * SECONDS + 600, (world){.has_music = true}, true);
    assert_int_equal(Mix_Playing(-1), 0);
    show(f, 60 * SECONDS + 601, (world){.has_music = true}, false);
    assert_int_equal(Mix_Playing(-1), 1);
    stop(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_jump_that_is_rolled_over_five_times_sounds_once_and_stops_if_it_never_was),
        FIXTURE_TEST(music_is_silent_in_a_pause_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
