#include "commands/cast.h"
#include "core/recording.h"

#include <time.h>

static const rp_flag flags[] = {
    {"ticks", "N", "stop after this many ticks if the game has not ended"},
    {"output", "FILE", "the replay file to write", 'o'},
    {0},
};

static void seat_players(rp_header *header, const rp_cast *cast) {
    for (int seat = 0; seat < header->rules.seat_count; seat++) {
        char stand_in[RP_NAME_SIZE];
        snprintf(stand_in, sizeof stand_in, cast->script_count ? "Player %d" : "Bot %d", seat + 1);
        const char *name = seat < cast->name_count ? cast->names[seat] : stand_in;
        header->players[seat] = rp_setup_player(&cast->setup, seat, name, !cast->script_count);
    }
}

static void play(rp_recording *recording, const rp_cast *cast, int64_t ticks) {
    const rp_match *match = &recording->match;
    const int seat_count = match->layout.seat_count;
    rp_performer *performers = rp_allocate(seat_count, sizeof *performers);
    for (int seat = 0; seat < seat_count; seat++) performers[seat] = rp_cast_performer(cast, seat);
    while (match->tick < ticks && recording->status == RP_STATUS_LIVE) {
        for (int seat = 0; seat < seat_count; seat++) {
            rp_input input = rp_performer_play(&performers[seat], match, seat);
            rp_recording_set_input(recording, seat, &input);
        }
        rp_recording_step(recording);
    }
    rp_recording_abandon(recording);
    for (int seat = 0; seat < seat_count; seat++) rp_performer_free(&performers[seat]);
    free(performers);
}

static int simulate(rp_invocation *call, const rp_cast *cast) {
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
    if (rp_max(cast->name_count, cast->script_count) > cast->setup.rules.seat_count) {
        rp_error_set(error, "there are more names or scripts than the %d seats",
                     cast->setup.rules.seat_count);
        return RP_EXIT_USAGE;
    }
    rp_header header;
    rp_header_init(&header, cast->setup.game, &cast->setup.rules);
    header.started_at = (uint64_t)time(NULL);
    seat_players(&header, cast);

    rp_recording recording;
    if (!rp_recording_start(&recording, cast->setup.game, &header, error)) return RP_EXIT_FAILURE;
    play(&recording, cast, ticks);
    bool saved = rp_file_write(output, rp_buffer_bytes(&recording.file), RP_FILE_ORDINARY, error);
    rp_recording_free(&recording);
    return saved ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

static int run(rp_invocation *call) {
    rp_cast cast;
    int status = rp_cast_read(call, &cast);
    if (status == RP_EXIT_SUCCESS) status = simulate(call, &cast);
    rp_cast_free(&cast);
    return status;
}

const rp_command rp_simulate_command = {
    .name = "simulate",
    .operands = "GAME -o FILE",
    .summary = "Record a match of bots or scripts, as fast as it will run",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_setup_flags, rp_cast_flags, flags},
    .run = run,
};
