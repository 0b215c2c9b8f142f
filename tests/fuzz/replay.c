// Replay files, as verify, inputs and a spectator read them.
#include "fuzz.h"

#include "core/timeline.h"
#include "format/script.h"

enum { MAX_TICKS = 2000, PIECE_SIZE = 37 };

/// Takes the file in pieces, as a stream brings it. Returns the last state's hash.
static uint64_t watch(const rp_game *game, rp_bytes file, const rp_outline *outline) {
    rp_error error;
    rp_timeline *timeline =
        rp_timeline_open(game, rp_bytes_up_to(file, outline->log_offset), 0, &error);
    if (!timeline) return 0;
    for (size_t at = outline->log_offset; at < file.size; at += PIECE_SIZE) {
        rp_bytes piece = rp_bytes_up_to(rp_bytes_from(file, at), PIECE_SIZE);
        FUZZ_REQUIRE(rp_timeline_append(timeline, piece, 0, &error));
    }
    rp_timeline_survey(timeline, MAX_TICKS);
    rp_timeline_seek(timeline, MAX_TICKS);
    const uint64_t hash = rp_match_hash(rp_timeline_match(timeline));
    rp_timeline_seek(timeline, outline->end.tick / 2);
    rp_timeline_close(timeline);
    return hash;
}

bool fuzz_try(rp_bytes input) {
    rp_outline outline;
    rp_error error;
    if (!rp_replay_outline(input, &outline, &error) || outline.end.tick > MAX_TICKS) return false;
    const rp_module *module = rp_library_find(test_library(), outline.header.rules.game, 0, &error);
    if (!module || !rp_header_validate(&outline.header, module->game, &error)) return false;

    rp_match match = {0};
    const bool true_to_the_game = rp_replay_run(input, &outline, module->game, &match, &error);
    const uint64_t watched = watch(module->game, input, &outline);
    FUZZ_REQUIRE(!true_to_the_game || watched == rp_match_hash(&match));
    FILE *nowhere = fopen("/dev/null", "w");
    FUZZ_REQUIRE(nowhere);
    rp_script_print(nowhere, module->game, input, &outline, 0);
    fclose(nowhere);
    rp_match_free(&match);
    return true_to_the_game;
}

void fuzz_make_seeds(void) {
    const char *const names[] = {"arena", "caverns", "heights", "lines"};
    for (int i = 0; i < RP_COUNT(names); i++) {
        const rp_game *game = test_game(names[i]);
        const rp_header header = test_header(game, NULL, i == 3 ? 1 : 2, 1);
        rp_recording played = test_bot_match(game, &header, i ? 400 : 20);
        const rp_bytes file = rp_buffer_bytes(&played.file);
        fuzz_add_seed(file);
        // With its end cut off, no checksum stands between a mutation and the game.
        fuzz_add_seed(rp_bytes_up_to(file, file.size - 1));
        rp_recording_free(&played);
    }
}
