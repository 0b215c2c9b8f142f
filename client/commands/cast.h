// Who plays when no person does: the names and scripts that `simulate` and `bots` are given.
#pragma once

#include "commands/setup.h"
#include "core/bot.h"
#include "format/script.h"

extern const rp_flag rp_cast_flags[]; ///< --names, --inputs

typedef struct rp_cast {
    rp_chosen_setup setup;
    char names[RP_MAX_SEATS][RP_NAME_SIZE];
    int name_count;
    rp_script scripts[RP_MAX_SEATS];
    int script_count;
} rp_cast;

/// Reads the setup, the names and the scripts. Without `--players` there is a seat for each name or
/// script. Returns an exit status. Free it either way.
int rp_cast_read(rp_invocation *call, rp_cast *cast);
void rp_cast_free(rp_cast *cast);

/// Plays one seat of one match: by a script if there are any, or else by the game's bot.
typedef struct rp_performer {
    rp_bot bot;
    rp_script_player script;
} rp_performer;

/// Scripts are dealt to the seats in turn.
rp_performer rp_cast_performer(const rp_cast *cast, int seat);
rp_input rp_performer_play(rp_performer *performer, const rp_match *match, int seat);
void rp_performer_free(rp_performer *performer);
