// Writes a replay of Caverns in which ada quits in the lead, bo idles, and di takes the seat of cy.
#include "core/bot.h"
#include "support/testing.h"

#include <stdio.h>

enum { ADA, BO, CY, SEATS, HANDOVER_TICK = 60, QUIT_TICK = 600, LENGTH = 900 };

int main(int argc, char **argv) {
    const rp_game *game = test_game("caverns");
    rp_header header = test_header(game, NULL, SEATS, 1);
    const char *const names[] = {"ada", "bo", "cy"};
    for (int seat = 0; seat < SEATS; seat++) {
        header.players[seat] = rp_player_preset(game, names[seat], false);
    }
    const rp_player newcomer = rp_player_preset(game, "di", false);
    rp_recording recording;
    rp_bot bot = {0};
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file || !rp_recording_start(&recording, game, &header, &(rp_error){""})) abort();
    for (int tick = 0; tick < LENGTH; tick++) {
        const rp_input input = rp_bot_play(&bot, &recording.match, ADA);
        rp_recording_set_input(&recording, ADA, &input);
        if (tick == QUIT_TICK) rp_recording_leave(&recording, ADA, false);
        if (tick == HANDOVER_TICK) rp_recording_leave(&recording, CY, true);
        if (tick == HANDOVER_TICK + 1) rp_recording_join(&recording, CY, &newcomer);
        rp_recording_step(&recording);
    }
    rp_recording_abandon(&recording);
    fwrite(recording.file.data, 1, recording.file.size, file);
    rp_recording_free(&recording);
    rp_bot_free(&bot);
    return fclose(file) != 0;
}
