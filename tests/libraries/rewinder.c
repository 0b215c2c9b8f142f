// rewinder MODULE FILE
//
// Plays a replay on a sandboxed game, as a client on a bad network would: every few
// ticks it predicts wrongly, and rolls back. Prints the hash at each thousandth tick.
#include "core/replay.h"
#include "sandbox/sandbox.h"
#include "sys/file.h"
#include "sys/native_engine.h"

#include <dlfcn.h>
#include <inttypes.h>

enum { STRIDE = 10, WRONG_TICKS = 3 };

/// Not by sys/library.c, whose libraries are not at hand for other processors.
static const rp_game *load(const char *path, rp_error *error) {
    void *module = dlopen(path, RTLD_NOW);
    const void *rules = module ? dlsym(module, "rp_sandboxed_rules") : NULL;
    if (!rules) rp_error_set(error, "%s", dlerror());
    return rules ? rp_sandbox_open(&rp_native_engine, rules, error) : NULL;
}

static bool play(const rp_game *game, rp_bytes file, rp_playback *saved, rp_playback *played,
                 rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error) ||
        !rp_playback_start(played, game, &outline.header, outline.log_offset, error)) {
        return false;
    }
    rp_match *match = &played->match;
    for (uint32_t tick = STRIDE; tick <= outline.end.tick; tick += STRIDE) {
        rp_playback_copy(saved, played);
        match->inputs[0].values[0] = match->inputs[0].values[0] > 0 ? -1 : 1;
        for (int i = 0; i < WRONG_TICKS; i++) rp_match_step(match);
        rp_report report;
        rp_match_report(match, &report);

        rp_playback_copy(played, saved);
        if (!rp_playback_run(played, file, tick, error)) return false;
        if (tick % 1000 == 0) printf("%u %016" PRIx64 "\n", match->tick, rp_match_hash(match));
    }
    return !played->diverged || rp_fail(error, "differs from tick %u", played->diverged_at);
}

int main(int argc, char **argv) {
    rp_error error = {"usage: rewinder MODULE FILE"};
    rp_buffer file = {0};
    rp_playback saved = {0}, played = {0};
    const rp_game *game = argc == 3 ? load(argv[1], &error) : NULL;
    bool agreed = game && rp_file_read(argv[2], RP_MAX_REPLAY_SIZE, &file, &error) &&
                  play(game, rp_buffer_bytes(&file), &saved, &played, &error);
    if (!agreed) fprintf(stderr, "%s\n", error.message);
    rp_playback_free(&saved);
    rp_playback_free(&played);
    rp_buffer_free(&file);
    if (game) rp_sandbox_close(game);
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}
