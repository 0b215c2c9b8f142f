// How fast each bundled game is re-run from its replay files, hashes checked, on one core.
#include "core/descriptor.h"
#include "support/testing.h"

#include <time.h>

enum { MATCHES = 8, MAX_TICKS = 36000 };

static void verify(const rp_game *game, rp_bytes file) {
    rp_outline outline;
    rp_match match = {0};
    rp_error error;
    if (!rp_replay_outline(file, &outline, &error) ||
        !rp_replay_run(file, &outline, game, &match, &error)) {
        fail_msg("%s", error.message);
    }
    rp_match_free(&match);
}

static void measure(const char *name, const char *mode, int seats) {
    const rp_game *game = test_game(name);
    rp_recording played[MATCHES];
    for (int i = 0; i < MATCHES; i++) {
        rp_header header = test_header(game, mode, seats, (uint64_t)i + 1);
        played[i] = test_bot_match(game, &header, MAX_TICKS);
    }
    const clock_t start = clock();
    double ticks = 0;
    while (clock() - start < CLOCKS_PER_SEC) {
        for (int i = 0; i < MATCHES; i++) {
            verify(game, rp_buffer_bytes(&played[i].file));
            ticks += played[i].match.tick;
        }
    }
    const double rate = ticks * CLOCKS_PER_SEC / (double)(clock() - start);
    printf("%-8s %d %-7s %7.1f million ticks a second; an hour verifies in %5.1f ms\n", name, seats,
           seats == 1 ? "player" : "players", rate / 1e6, 3600e3 * rp_game_tick_rate(game) / rate);
    for (int i = 0; i < MATCHES; i++) rp_recording_free(&played[i]);
}

int main(void) {
    measure("heights", NULL, 1);
    measure("heights", NULL, 8);
    measure("lines", NULL, 1);
    measure("lines", "duel", 2);
    measure("caverns", NULL, 1);
    measure("caverns", NULL, 4);
    return 0;
}
