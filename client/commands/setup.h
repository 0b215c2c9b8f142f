// The options that set up a match, shared by `play`, `simulate` and `bots`.
#pragma once

#include "commands/command.h"
#include "net/room.h"

extern const rp_flag rp_setup_flags[]; ///< --mode, --players, --seed, --option

typedef struct rp_chosen_setup {
    const rp_game *game;
    rp_rules rules; ///< With a random seed unless one was chosen.
    bool seed_chosen;
    bool seat_count_chosen;
    /// `--option NAME=VALUE` for a seat option applies to every seat; `NAME=A,B` deals the values
    /// to the seats in turn.
    int32_t seat_options[RP_MAX_SEATS][RP_MAX_SEAT_OPTIONS];
} rp_chosen_setup;

/// The game that the first operand names, or NULL.
const rp_module *rp_read_game(rp_invocation *call);

/// Reads the game and the setup flags. Without `--players` there are
/// `usual_seats`, as far as the mode allows. Returns an exit status.
int rp_read_setup(rp_invocation *call, int usual_seats, rp_chosen_setup *setup);

/// The player of a seat, with the options chosen for it.
rp_player rp_setup_player(const rp_chosen_setup *setup, int seat, const char *name, bool bot);

extern const rp_flag rp_name_flags[];   ///< --name
extern const rp_flag rp_server_flags[]; ///< --server, --ticket, --accept-new-key
extern const rp_flag rp_room_flags[];   ///< --invite-only, --private, --delay, --join

/// Fills in all of a join but its players: by code for `--join`, a new room for any other room flag
/// or a seed, and otherwise a quick one. Fails on wrong usage.
bool rp_read_join(const rp_arguments *arguments, const rp_chosen_setup *setup, rp_join *join,
                  rp_error *error);
