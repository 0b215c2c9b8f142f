#include "commands/window.h"

static const rp_flag flags[] = {
    {"people", "N", "how many play at this computer; offline, bots take the other seats"},
    {"ghost", "FILE|URL", "race the best player of a replay, with its mode, options and seed"},
    {"reload", NULL, "pick up each new build of the game, and play the match so far on it"},
    {0},
};

enum { USUAL_ONLINE_SEATS = 2 };

static bool check_flags(const rp_arguments *arguments, bool online, rp_error *error) {
    for (const rp_flag *flag = rp_room_flags; !online && flag->name; flag++) {
        if (rp_flag_text(arguments, flag->name))
            return rp_fail(error, "--%s needs --server", flag->name);
    }
    return !online || !(rp_flag_text(arguments, "ghost") || rp_flag_text(arguments, "reload")) ||
           rp_fail(error, "--ghost and --reload are for offline play, without --server");
}

static int run(rp_invocation *call) {
    const rp_arguments *arguments = &call->arguments;
    rp_screen_args args = {.online = rp_flag_text(arguments, "server"),
                           .mode_chosen = rp_flag_text(arguments, "mode"),
                           .purpose = RP_TO_RACE};
    int64_t people = 1;
    if (!check_flags(arguments, args.online, &call->error) ||
        !rp_flag_integer(arguments, "people", 1, RP_MAX_PEOPLE, &people, &call->error)) {
        return RP_EXIT_USAGE;
    }
    rp_chosen_setup setup;
    int status =
        rp_read_setup(call, (int)rp_max(people, args.online ? USUAL_ONLINE_SEATS : 1), &setup);
    if (status != RP_EXIT_SUCCESS) return status;
    if (!rp_read_join(arguments, &setup, &args.join, &call->error)) return RP_EXIT_USAGE;
    if (people > setup.rules.seat_count && args.join.kind != RP_JOIN_CODE) {
        rp_error_set(&call->error, "--people is more than the match's seats, %d",
                     setup.rules.seat_count);
        return RP_EXIT_USAGE;
    }
    args.game = setup.game;
    args.join.player_count = (int)people;
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        args.join.players[seat] = rp_setup_player(&setup, seat, "", false);
    }
    const char *ghost = rp_flag_text(arguments, "ghost");
    return ghost ? rp_run_window_with_replay(call, ghost, &args)
                 : rp_run_window(call, "play", &args);
}

const rp_command rp_play_command = {
    .name = "play",
    .operands = "GAME",
    .summary = "Play a game at once, offline or on a server",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_setup_flags, rp_name_flags, flags, rp_server_flags, rp_room_flags},
    .run = run,
};
