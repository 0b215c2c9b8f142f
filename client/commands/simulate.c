#include "commands/roster.h"
#include "core/recording.h"

#include <time.h>

static const rp_flag flags[] = {
    {"ticks", "N", "stop after this many ticks if the game has not ended"},
    {"output", "FILE", "the replay file to write", 'o'},
    {0},
};

static void seat_players(rp_header *header, const rp_roster *roster) {
    for (int seat = 0; seat < header->rules.seat_count; seat++) {
        char stand_in[RP_NAME_SIZE];
        snprintf(stand_in, sizeof stand_in, roster->script_count ? "Player %d" : "Bot %d",
                 seat + 1);
        const char *name = seat < roster->name_count ? roster->names[seat] : stand_in;
        header->players[seat] = rp_setup_player(&roster->setup, seat, name, true);
    }
}

static void play(rp_recording *recording, const rp_roster *roster, int64_t ticks) {
    const rp_match *match = &recording->match;
    const int seat_count = match->layout.seat_count;
    rp_autoplayer *autoplayers = rp_allocate(seat_count, sizeof *autoplayers);
    for (int seat = 0; seat < seat_count; seat++)
        autoplayers[seat] = rp_roster_autoplayer(roster, seat);
    while (match->tick < ticks && recording->status == RP_STATUS_LIVE) {
        for (int seat = 0; seat < seat_count; seat++) {
            rp_input input = rp_autoplayer_play(&autoplayers[seat], match, seat);
            rp_recording_set_input(recording, seat, &input);
        }
        rp_recording_step(recording);
    }
    rp_recording_abandon(recording);
    for (int seat = 0; seat < seat_count; seat++) rp_autoplayer_free(&autoplayers[seat]);
    free(autoplayers);
}

static int simulate(rp_invocation *call, const rp_roster *roster) {
    rp_error *error = &call->error;
    const char *output = rp_flag_text(&call->arguments, "output");
    int64_t ticks = INT32_MAX;
    if (!rp_flag_integer(&call->arguments, "ticks", 0, INT32_MAX, &ticks, error)) {
        return RP_EXIT_USAGE;
    }
    if (!output) {
        rp_error_set(error, "simulate needs -o FILE");
        return RP_EXIT_USAGE;
    }
    if (rp_max(roster->name_count, roster->script_count) > roster->setup.rules.seat_count) {
        rp_error_set(error, "there are more names or scripts than the %d seats",
                     roster->setup.rules.seat_count);
        return RP_EXIT_USAGE;
    }
    rp_header header;
    rp_header_init(&header, roster->setup.game, &roster->setup.rules);
    header.started_at = (uint64_t)time(NULL);
    seat_players(&header, roster);

    rp_recording recording;
    if (!rp_recording_start(&recording, roster->setup.game, &header, error)) return RP_EXIT_FAILURE;
    play(&recording, roster, ticks);
    bool saved = rp_file_write(output, rp_buffer_bytes(&recording.file), RP_FILE_ORDINARY, error);
    if (saved && recording.match.faulted) {
        saved = rp_fail(error, "the game failed at tick %u, which %s reproduces",
                        recording.match.tick, output);
    }
    rp_recording_free(&recording);
    return saved ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

static int run(rp_invocation *call) {
    rp_roster roster;
    int status = rp_roster_read(call, &roster);
    if (status == RP_EXIT_SUCCESS) status = simulate(call, &roster);
    rp_roster_free(&roster);
    return status;
}

const rp_command rp_simulate_command = {
    .name = "simulate",
    .operands = "GAME -o FILE",
    .summary = "Record a match of bots or scripts, as fast as it will run",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_setup_flags, rp_roster_flags, flags},
    .run = run,
};
