// Who plays when no person does: the names and scripts that `simulate` and `bots` are given.
#pragma once

#include "commands/setup.h"
#include "core/bot.h"
#include "format/script.h"

extern const rp_flag rp_roster_flags[]; ///< --names, --inputs

typedef struct rp_roster {
    rp_chosen_setup setup;
    char names[RP_MAX_SEATS][RP_NAME_SIZE];
    int name_count;
    rp_script scripts[RP_MAX_SEATS];
    int script_count;
} rp_roster;

/// Reads the setup, the names and the scripts. Without `--players` there is a seat for each name or
/// script. Returns an exit status. Free it either way.
int rp_roster_read(rp_invocation *call, rp_roster *roster);
void rp_roster_free(rp_roster *roster);

/// Plays one seat of one match: by a script if there are any, or else by the game's bot.
typedef struct rp_autoplayer {
    rp_bot bot;
    rp_script_player script;
} rp_autoplayer;

/// Scripts are dealt to the seats in turn.
rp_autoplayer rp_roster_autoplayer(const rp_roster *roster, int seat);
rp_input rp_autoplayer_play(rp_autoplayer *autoplayer, const rp_match *match, int seat);
void rp_autoplayer_free(rp_autoplayer *autoplayer);
