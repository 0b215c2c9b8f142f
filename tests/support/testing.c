#include "support/testing.h"

#include "core/bot.h"
#include "core/descriptor.h"

#include <string.h>

const rp_library *test_library(void) {
    static rp_library library;
    if (library.count) return &library;
    rp_error error;
    if (!rp_library_add_folder(&library, REPRISE_BUILD "/tests/modules", &error) ||
        !rp_library_add_installed(&library, REPRISE_BUILD "/bin/reprise", &error)) {
        fail_msg("%s", error.message);
    }
    return &library;
}

const rp_game *test_game(const char *name) {
    rp_error error;
    const rp_module *module = rp_library_find(test_library(), name, 0, &error);
    if (module) return module->game;
    print_error("%s\n", error.message);
    abort();
}

rp_header test_header(const rp_game *game, const char *mode, int seat_count, uint64_t seed) {
    rp_rules rules = rp_rules_preset(game, mode ? RP_FIND_NAME(game->modes, mode) : 0);
    rules.seat_count = seat_count;
    rules.seed = seed;
    rp_header header;
    rp_header_init(&header, game, &rules);
    for (int seat = 0; seat < seat_count; seat++) {
        char name[RP_NAME_SIZE];
        snprintf(name, sizeof name, "p%d", seat + 1);
        header.players[seat] = rp_player_preset(game, name, false);
    }
    return header;
}

rp_recording test_bot_match(const rp_game *game, const rp_header *header, uint32_t max_ticks) {
    rp_recording recording;
    rp_error error;
    rp_bot bots[RP_MAX_SEATS] = {0};
    if (!rp_recording_start(&recording, game, header, &error)) fail_msg("%s", error.message);
    while (recording.status == RP_STATUS_LIVE && recording.match.tick < max_ticks) {
        for (int seat = 0; seat < header->rules.seat_count; seat++) {
            rp_input input = rp_bot_play(&bots[seat], &recording.match, seat);
            rp_recording_set_input(&recording, seat, &input);
        }
        rp_recording_step(&recording);
    }
    rp_recording_abandon(&recording);
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&bots[seat]);
    return recording;
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}
