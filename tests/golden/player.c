// player STRIDE FILE...
//
// Plays each replay on the game that it is linked with, STRIDE ticks at a time, and prints the last
// tick and hash.
#include "core/timeline.h"
#include "sys/file.h"

#include <inttypes.h>

static bool play(const char *path, uint32_t stride, rp_error *error) {
    rp_buffer file = {0};
    rp_timeline *timeline = rp_file_read(path, RP_MAX_REPLAY_SIZE, &file, error)
                                ? rp_timeline_open(&reprise_game, rp_buffer_bytes(&file), 0, error)
                                : NULL;
    rp_buffer_free(&file);
    if (!timeline) return false;
    for (uint32_t tick = 0; tick < rp_timeline_length(timeline) + stride; tick += stride) {
        rp_timeline_seek(timeline, tick);
    }
    const rp_match *match = rp_timeline_match(timeline);
    printf("%u %016" PRIx64 "\n", match->tick, rp_match_hash(match));
    const char *fault = rp_timeline_fault(timeline);
    bool agreed = !fault || rp_fail(error, "%s: %s", path, fault);
    rp_timeline_close(timeline);
    return agreed;
}

int main(int argc, char **argv) {
    rp_error error;
    for (int i = 2; i < argc; i++) {
        if (play(argv[i], (uint32_t)strtoul(argv[1], NULL, 10), &error)) continue;
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
