// The cost of a deep rollback: copy a full match of Heights, then play two seconds of its inputs.
#include "core/playback.h"
#include "support/testing.h"

#include <time.h>

enum { SEATS = 8, FROM_TICK = 600, DEPTH = 120, ROUNDS = 20000 };

int main(void) {
    const rp_game *game = test_game("heights");
    const rp_header header = test_header(game, NULL, SEATS, 1);
    rp_recording played = test_bot_match(game, &header, FROM_TICK + DEPTH);
    const rp_bytes file = rp_buffer_bytes(&played.file);
    rp_outline outline;
    rp_playback confirmed = {0}, predicted = {0};
    rp_error error;
    bool valid = rp_replay_outline(file, &outline, &error) &&
                 rp_playback_start(&confirmed, game, &header, outline.log_offset, &error) &&
                 rp_playback_run(&confirmed, file, FROM_TICK, &error);

    const clock_t start = clock();
    for (int round = 0; valid && round < ROUNDS; round++) {
        rp_playback_copy(&predicted, &confirmed);
        valid = rp_playback_run(&predicted, file, FROM_TICK + DEPTH, &error);
    }
    const double microseconds = 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / ROUNDS;
    if (!valid) fail_msg("%s", error.message);
    assert_int_equal(rp_match_hash(&predicted.match), rp_match_hash(&played.match));
    printf("heights, %d players: a copy of %zu bytes and %d ticks take %.1f microseconds\n", SEATS,
           rp_match_size(&confirmed.match), DEPTH, microseconds);
    rp_playback_free(&confirmed);
    rp_playback_free(&predicted);
    rp_recording_free(&played);
    return 0;
}
