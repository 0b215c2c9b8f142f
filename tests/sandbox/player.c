// player FILE
//
// Plays a replay on the sandboxed module that it is linked with, going back every few ticks as a
// rollback does, and prints the last hash.
#include "core/timeline.h"
#include "sandbox/module/interface.h"
#include "sandbox/sandbox.h"
#include "sys/file.h"
#include "sys/native_engine.h"

#include <inttypes.h>

enum { STRIDE = 40, STEP_BACK = 5 };

extern const rp_native_rules rp_sandboxed_rules;

int main(int argc, char **argv) {
    rp_error error = {"give one replay"};
    rp_buffer file = {0};
    const rp_game *game = rp_sandbox_open(&rp_native_engine, &rp_sandboxed_rules, &error);
    rp_timeline *timeline =
        argc == 2 && game && rp_file_read(argv[1], RP_MAX_REPLAY_SIZE, &file, &error)
            ? rp_timeline_open(game, rp_buffer_bytes(&file), 0, &error)
            : NULL;
    if (!timeline) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    for (uint32_t tick = STRIDE; tick < rp_timeline_length(timeline); tick += STRIDE) {
        rp_timeline_seek(timeline, tick);
        rp_timeline_seek(timeline, tick - STEP_BACK);
    }
    rp_timeline_seek(timeline, rp_timeline_length(timeline));
    printf("%016" PRIx64 "\n", rp_match_hash(rp_timeline_match(timeline)));
    return EXIT_SUCCESS;
}
